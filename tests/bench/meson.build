libyuv_source = get_option('libyuv_source')
if libyuv_source != ''
  libyuv_files = []
  foreach name : ['convert', 'convert_argb', 'convert_from', 'convert_from_argb', 'cpu_id',
      'planar_functions', 'rotate', 'rotate_any', 'rotate_argb', 'rotate_common', 'rotate_neon',
      'rotate_neon64', 'row_any', 'row_common', 'row_neon', 'row_neon64', 'scale', 'scale_any',
      'scale_argb', 'scale_common', 'scale_neon', 'scale_neon64', 'scale_uv']
    libyuv_files += libyuv_source / 'source' / name + '.cc'
  endforeach
  libyuv_args = ['-isystem', libyuv_source / 'include']
  libyuv = static_library('yuv', libyuv_files,
    cpp_args: [libyuv_args, '-w', '-ffunction-sections'])
  executable('clvideo-instructions', 'instructions.cpp',
    cpp_args: libyuv_args,
    include_directories: tests_inc,
    link_with: libyuv,
    link_args: '-Wl,--gc-sections',
    dependencies: engine_dep)
endif

if not get_option('benchmark').enabled()
  subdir_done()
endif

libyuv_dep = cpp.find_library('yuv', has_headers: 'libyuv.h')
ffmpeg_deps = [dependency('libavfilter', include_type: 'system'),
  dependency('libavutil', include_type: 'system')]

executable('clvideo-bench',
  'batch_bench.cpp',
  'benchmarks.cpp',
  'contenders.cpp',
  'cpu_bench.cpp',
  'debayer_bench.cpp',
  'ffmpeg.cpp',
  'formats_bench.cpp',
  'hdr_bench.cpp',
  'hog_bench.cpp',
  'hog_detect_bench.cpp',
  'job.cpp',
  'job_runner.cpp',
  'jobs_bench.cpp',
  'kernels_bench.cpp',
  'main.cpp',
  'match_bench.cpp',
  'pipelines_bench.cpp',
  'pose_bench.cpp',
  'quality.cpp',
  'scale_bench.cpp',
  'scale_job.cpp',
  'scale_kernels_bench.cpp',
  'scoreboard.cpp',
  'tasks.cpp',
  'tensor_bench.cpp',
  'wall_bench.cpp',
  'warp_bench.cpp',
  'whole_jobs_bench.cpp',
  'yuv2rgb_bench.cpp',
  cpp_args: '-DCLVIDEO_BENCH_PICTURE="@0@"'.format(get_option('opencv_data_dir') / 'leuvenA.jpg'),
  dependencies: [rig_dep, element_table_dep, engine_dep, libyuv_dep, opencv_dep, zimg_dep,
    ffmpeg_deps])

# Without a prefix, this is built against the usual OpenCV, so that the compiler and clang-tidy check it.
opencv5 = get_option('opencv5_prefix')
executable('clvideo-opencv5-bench',
  'benchmarks.cpp',
  'contenders.cpp',
  'opencv5_main.cpp',
  'scale_job.cpp',
  'warp_bench.cpp',
  dependencies: [rig_dep, engine_dep, opencv5 == '' ? opencv_dep : declare_dependency(
    compile_args: ['-isystem', opencv5 / 'include/opencv5'],
    link_args: [opencv5 / 'lib/libopencv_core.so', opencv5 / 'lib/libopencv_imgproc.so',
      opencv5 / 'lib/libstdc++.so.6', '-Wl,-rpath,' + opencv5 / 'lib'])])

# This is a separate program, so that no simulated device can affect a real measurement.
executable('clvideo-auto-bench',
  'auto_bench.cpp',
  'benchmarks.cpp',
  'soak.cpp',
  dependencies: [rig_dep, element_table_dep, sim_dep, highway_dep],
  export_dynamic: true)

# Its count is only useful on ARM. It is built here so that the compiler and clang-tidy check it.
if libyuv_source == ''
  executable('clvideo-instructions', 'instructions.cpp', include_directories: tests_inc,
    dependencies: [engine_dep, libyuv_dep])
endif
