engine_inc = include_directories('.')
engine_deps = [highway_dep, opencl_deps, threads_dep]

engine = static_library('clvideo-engine',
  'cpu/row_bands.cpp',
  'cpu/simd.cpp',
  'cpu/store_tuner.cpp',
  'image/colorimetry.cpp',
  'image/format.cpp',
  'opencl/context.cpp',
  'opencl/device.cpp',
  'opencl/device_side.cpp',
  'opencl/error.cpp',
  'opencl/kernel.cpp',
  'opencl/lane.cpp',
  'opencl/queue.cpp',
  'opencl/storage.cpp',
  'schedule/binding.cpp',
  'schedule/device_runner.cpp',
  'schedule/scheduler.cpp',
  'yuv2rgb/arithmetic.cpp',
  'yuv2rgb/converter.cpp',
  'yuv2rgb/cpu.cpp',
  'yuv2rgb/opencl.cpp',
  kernel_headers,
  include_directories: [engine_inc, kernels_inc],
  dependencies: engine_deps,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true)

engine_dep = declare_dependency(
  link_with: engine,
  include_directories: engine_inc,
  dependencies: engine_deps)
