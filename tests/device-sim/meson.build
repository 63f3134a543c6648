sim_library = static_library('device-sim',
  'device_calls.cpp',
  'driver.cpp',
  'identity.cpp',
  'imports.cpp',
  'instructions.cpp',
  'memory_calls.cpp',
  'misconduct.cpp',
  'program_calls.cpp',
  include_directories: [tests_inc, engine_inc],
  dependencies: [opencl_deps, glib_dep, dl_dep, threads_dep],
  pic: true)

# A program that links this must export its symbols, so that the plugin's calls find them first.
sim_dep = declare_dependency(
  link_whole: sim_library,
  dependencies: [opencl_deps, glib_dep, dl_dep, threads_dep])

# This module is for LD_PRELOAD.
sim_module = shared_module('clvideo-sim', dependencies: sim_dep)

# The test programs have the simulator linked in, so their driver probe does too.
simulated_probe = executable('clvideo-simulated-probe', probe_sources,
  dependencies: [engine_dep, sim_dep])
test_env.set('GST_CLVIDEO_PROBE', simulated_probe.full_path())

ti_library = shared_module('simulated-ti', 'ti_library.cpp')
test_env.set('CLVIDEO_TEST_TI_LIBRARY', ti_library.full_path())
