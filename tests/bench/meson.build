libyuv_dep = cpp.find_library('yuv', has_headers: 'libyuv.h')

executable('clvideo-bench',
  'contenders.cpp',
  'debayer_bench.cpp',
  'hog_bench.cpp',
  'main.cpp',
  'match_bench.cpp',
  'quality.cpp',
  'race.cpp',
  'yuv2rgb_bench.cpp',
  cpp_args: '-DCLVIDEO_BENCH_PICTURE="@0@"'.format(get_option('opencv_data_dir') / 'leuvenA.jpg'),
  dependencies: [rig_dep, engine_dep, libyuv_dep, opencv_dep])

# Apart from the other, so that no simulated device comes near a real figure.
executable('clvideo-auto-bench',
  'auto_bench.cpp',
  'race.cpp',
  'soak.cpp',
  dependencies: [rig_dep, sim_dep, highway_dep],
  export_dynamic: true)
