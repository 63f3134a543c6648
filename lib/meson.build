library_inc = include_directories('.')

library = shared_library('gstclvideo-1.0',
  'hog.cpp',
  'sharing.cpp',
  core_sources,
  element_sources,
  include_directories: [adapter_inc, engine_inc],
  link_whole: engine,
  dependencies: [engine_deps, gst_deps, pixbuf_dep, analytics_dep],
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'symbols.map',
  link_depends: 'symbols.map',
  cpp_args: library_args,
  version: meson.project_version(),
  install: true)

library_dep = declare_dependency(
  link_with: library,
  include_directories: [library_inc, adapter_inc, engine_inc],
  dependencies: gst_deps)

# So that an installed plugin or program finds the library under any prefix.
installed_libdir = get_option('prefix') / get_option('libdir')
library_rpath = get_option('prefix') == '/usr' ? '' : installed_libdir

install_headers('gst/clvideo/clvideo.h', subdir: 'gstreamer-1.0/gst/clvideo')
import('pkgconfig').generate(
  name: 'gstreamer-clvideo-1.0',
  description: 'OpenCL contexts, buffers and HOG data of the clvideo elements',
  version: meson.project_version(),
  requires: 'gstreamer-1.0',
  subdirs: 'gstreamer-1.0',
  libraries: ['-L${libdir}', '-lgstclvideo-1.0'])
