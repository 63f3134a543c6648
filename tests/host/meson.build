loader = executable('clvideo-loader', 'loader.cpp',
  dependencies: [gst_deps[0].partial_dependency(compile_args: true), dl_dep],
  cpp_args: '-fno-exceptions')
test_env.set('CLVIDEO_TEST_LOADER', '"@0@"'.format(loader.full_path()))
