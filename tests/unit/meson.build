unit_tests = executable('unit-tests',
  'backends.cpp',
  'cache_test.cpp',
  'debayer_test.cpp',
  'device_test.cpp',
  'hog_test.cpp',
  'limits_test.cpp',
  'match_test.cpp',
  'backend_selector_test.cpp',
  'row_bands_test.cpp',
  'scheduler_test.cpp',
  'slabs_test.cpp',
  'store_tuner_test.cpp',
  'test_frame.cpp',
  'wide_test.cpp',
  'yuv2rgb_test.cpp',
  dependencies: [support_dep, engine_dep])

test('unit', unit_tests, env: test_env, depends: ti_library, suite: 'unit', timeout: 1200)
