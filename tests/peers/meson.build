peer_tests = executable('peers-tests',
  'color_test.cpp',
  'hog_detect_test.cpp',
  'hog_test.cpp',
  'match_test.cpp',
  'scale_test.cpp',
  'tensor_test.cpp',
  'warp_test.cpp',
  '../../tools/doctor/color_difference.cpp',
  include_directories: include_directories('../../tools'),
  dependencies: [library_dep, engine_dep, support_dep, opencv_dep, zimg_dep,
    cpp.find_library('opencv_calib3d'), dependency('libplacebo', include_type: 'system')],
  override_options: ['optimization=0'],
  export_dynamic: true)

test_env.set('CLVIDEO_TEST_PICTURES', get_option('opencv_data_dir'))
test('peers', peer_tests, env: test_env, depends: [plugin, simulated_probe], suite: 'peers',
  timeout: 1200)
