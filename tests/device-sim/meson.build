sim_library = static_library('device-sim',
  'device_calls.cpp',
  'driver.cpp',
  'identity.cpp',
  'imports.cpp',
  'instructions.cpp',
  'memory_calls.cpp',
  'program_calls.cpp',
  include_directories: [tests_inc, engine_inc],
  dependencies: [opencl_deps, glib_dep, dl_dep, threads_dep],
  pic: true)

# A program that links this must export its symbols, so that the plugin's calls find them first.
sim_dep = declare_dependency(
  link_whole: sim_library,
  dependencies: [opencl_deps, glib_dep, dl_dep, threads_dep])

# For LD_PRELOAD.
sim_module = shared_module('clvideo-sim', dependencies: sim_dep)

ti_library = shared_module('simulated-ti', 'ti_library.cpp')
test_env.set('CLVIDEO_TEST_TI_LIBRARY', ti_library.full_path())
