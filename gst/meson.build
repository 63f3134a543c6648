adapter_inc = include_directories('.')

plugin = shared_module('gstclvideo',
  'core/allocation.cpp',
  'core/buffer_frame.cpp',
  'core/context.cpp',
  'core/filter.cpp',
  'core/memory.cpp',
  'core/messages.cpp',
  'core/metas.cpp',
  'core/pool.cpp',
  'core/stats.cpp',
  'core/stream.cpp',
  'core/video_caps.cpp',
  'core/video_format.cpp',
  'elements/bayer_format.cpp',
  'elements/clcontext.cpp',
  'elements/cldebayer.cpp',
  'elements/clhoggrad.cpp',
  'elements/clyuv2rgb.cpp',
  'elements/hog_caps.cpp',
  'plugin.cpp',
  include_directories: adapter_inc,
  dependencies: [engine_dep, gst_deps],
  gnu_symbol_visibility: 'inlineshidden',
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0')

plugin_dir = meson.current_build_dir()
