libyuv_dep = cpp.find_library('yuv', has_headers: 'libyuv.h')
# Debian's opencv4.pc comes only with every module installed.
opencv_dep = declare_dependency(
  compile_args: ['-isystem', get_option('opencv_include_dir')],
  dependencies: [cpp.find_library('opencv_core'), cpp.find_library('opencv_imgproc')])

executable('clvideo-bench',
  'contenders.cpp',
  'debayer_bench.cpp',
  'main.cpp',
  'quality.cpp',
  'race.cpp',
  'yuv2rgb_bench.cpp',
  dependencies: [rig_dep, libyuv_dep, opencv_dep,
    dependency('gdk-pixbuf-2.0', include_type: 'system')])
