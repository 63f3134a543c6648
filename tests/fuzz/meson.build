if not get_option('fuzz').enabled()
  # This lets the compiler and clang-tidy check the targets.
  if get_option('tests').enabled()
    static_library('fuzz-targets', 'calibration.cpp', 'caps.cpp', 'log.cpp', 'model.cpp', 'tuning.cpp',
      include_directories: [tests_inc, adapter_inc, engine_inc, include_directories('../../tools')],
      dependencies: [engine_deps, gst_deps],
      override_options: ['optimization=0'])
  endif
  subdir_done()
endif

# The whole product would take minutes to build with Clang's sanitizers, so these are its readers.
reader_sources = []
foreach name : [
    'common/image/framing',
    'common/debayer/raw_format',
    'common/files/document',
    'common/files/excerpt',
    'common/files/opencv_storage',
    'common/files/text_file',
    'common/files/yaml',
    'common/hog/arithmetic',
    'common/hog/model',
    'common/image/colorimetry',
    'common/image/pixel_format',
    'common/image/transform',
    'common/color/adjustments',
    'common/tuning/libcamera',
    'common/tuning/raspberry_pi',
    'common/tuning/remarks',
    'common/tuning/sensors',
    'common/tuning/tuning',
    'common/tuning/tuning_file',
    'common/warp/calibration',
    'gst/caps/caps_forms',
    'gst/caps/stock_format',
    'gst/caps/video_caps',
    'gst/caps/video_format',
    'gst/caps/video_formats',
    'gst/elements/cldebayer/bayer_format',
    'gst/elements/cldebayer/debayer_caps',
    'gst/elements/clhoggrad/hog_caps',
    'gst/caps/size_fixation',
    'gst/elements/cltensor/tensor_caps',
    'gst/elements/cltensor/tensor_shape',
    'tools/doctor/log',
    'tools/doctor/output',
    'tools/doctor/report',
  ]
  reader_sources += '../..' / name + '.cpp'
endforeach

fuzz_args = ['-fsanitize=fuzzer,address,undefined', '-fno-sanitize-recover=all']
fuzz_dep = declare_dependency(
  compile_args: [fuzz_args, '-D_GLIBCXX_ASSERTIONS'],
  link_args: fuzz_args,
  include_directories: [tests_inc, adapter_inc, engine_inc, include_directories('../../tools')],
  dependencies: [engine_deps, gst_deps])
readers = static_library('readers', reader_sources, dependencies: fuzz_dep)

foreach name : ['calibration', 'caps', 'log', 'model', 'tuning']
  executable('fuzz-' + name, name + '.cpp', link_with: readers, dependencies: fuzz_dep)
endforeach
