check_dep = dependency('gstreamer-check-1.0', include_type: 'system',
  required: get_option('benchmark').enabled() ? true : get_option('tests'))
gtest_dep = dependency('gtest', include_type: 'system', required: get_option('tests'))
tests_inc = include_directories('.')

# The stock plugins come from wherever this build's GStreamer keeps them.
test_env = environment()
test_env.set('GST_PLUGIN_PATH', plugin_dir)
test_env.set('GST_REGISTRY', meson.current_build_dir() / 'registry.bin')
test_env.set('G_DEBUG', 'fatal-warnings')
# Meson would fill new memory with a random byte on each run.
test_env.set('MALLOC_PERTURB_', '165')
test_env.set('CLVIDEO_TEST_DATA', meson.current_source_dir() / 'data')

if check_dep.found()
  # The tests and the benchmark share this library. It needs no test framework.
  rig = static_library('rig',
    'reference/debayer.cpp',
    'reference/debayer_bounds.cpp',
    'reference/hog.cpp',
    'reference/hog_detect.cpp',
    'reference/light.cpp',
    'reference/match.cpp',
    'reference/pixels.cpp',
    'reference/pose.cpp',
    'reference/rgb2yuv.cpp',
    'reference/samples.cpp',
    'reference/scale.cpp',
    'reference/taps.cpp',
    'reference/tensor.cpp',
    'reference/warp.cpp',
    'reference/warped.cpp',
    'reference/yuv2rgb.cpp',
    'support/harness.cpp',
    'support/mixer.cpp',
    'support/pipeline.cpp',
    'support/element_cases.cpp',
    include_directories: [tests_inc, adapter_inc, engine_inc],
    dependencies: [gst_deps, check_dep])
  rig_dep = declare_dependency(
    link_with: rig,
    include_directories: [tests_inc, adapter_inc, engine_inc],
    dependencies: [gst_deps, check_dep])
  # Programs that load the plugin take the table of elements from here, and others from the adapter.
  element_table_dep = declare_dependency(
    link_with: static_library('element-table', '../gst/elements/elements.cpp',
      cpp_args: '-DCLVIDEO_TABLE_ONLY',
      dependencies: rig_dep))
  subdir('device-sim')
endif

if check_dep.found() and gtest_dep.found()
  support = static_library('test-support',
    'support/dmabuf.cpp',
    'support/filter.cpp',
    'support/fixture.cpp',
    'support/glib_locks.cpp',
    'support/main.cpp',
    'support/random.cpp',
    dependencies: [rig_dep, engine_deps, gtest_dep])
  support_dep = declare_dependency(
    link_whole: support,
    dependencies: [rig_dep, engine_deps, gtest_dep, sim_dep])

  subdir('unit')
  subdir('elements')
  subdir('vm')
  subdir('host')
  if not get_option('tools').disabled() and not meson.is_cross_build()
    subdir('commands')
  endif

  foreach device, path : {'vivante': 'Shared', 'c66x': 'Shared', 'mali': 'Shared',
      'discrete-gpu': 'Discrete'}
    as_device = ['CLVIDEO_SIM=' + device]
    test(device + ' kernels', find_program('env'), env: test_env, timeout: 1200,
      suite: ['profiles', 'profile-kernels'], args: [as_device, unit_tests, '--gtest_filter=*Kernels*'],
      depends: simulated_probe)
    test(device + ' elements', find_program('env'), env: test_env, suite: 'profiles', timeout: 1200,
      args: [as_device, element_tests, '--gtest_filter=*@0@-*Comma*'.format(path)],
      depends: [plugin, simulated_probe])
  endforeach

  subdir('boards')

  if get_option('peers').enabled()
    subdir('peers')
  endif
endif

subdir('bench')
subdir('fuzz')
