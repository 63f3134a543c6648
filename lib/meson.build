library_inc = include_directories('.')

adapter_deps = [engine_deps, gst_deps, pixbuf_dep, analytics_dep, pango_dep]
adapter = static_library('clvideo-adapter', adapter_sources,
  include_directories: [adapter_inc, engine_inc],
  dependencies: adapter_deps,
  cpp_args: library_args,
  cpp_pch: '../gst/pch/adapter.h',
  # The pixels are the engine's work. Optimising the adapter for speed would only take time.
  override_options: get_option('optimization') == '3' ? ['optimization=s'] : [],
  pic: true)

# No C++ crosses the library's boundary, so our own programs link the elements themselves.
adapter_dep = declare_dependency(
  link_with: [adapter, engine],
  include_directories: [adapter_inc, engine_inc],
  dependencies: adapter_deps)

# The library has a private C++ runtime. With the shared one, the code that throws and the code that
# unwinds may come from different libraries (libgcc_s and libunwind), depending on what the
# application loaded first, and an exception then crashes it. Sanitizers need the shared one.
private_runtime = get_option('b_sanitize') == 'none' ? ['-static-libstdc++', '-static-libgcc'] : []

library = shared_library('gstclvideo-1.0',
  'hog.cpp',
  'sharing.cpp',
  'mapping.cpp',
  include_directories: [adapter_inc, engine_inc],
  link_whole: [adapter, engine],
  dependencies: adapter_deps,
  # Our threads and exit handlers may outlive a dlclose().
  link_args: [private_runtime, '-Wl,-z,nodelete', '-Wl,--gc-sections',
    '-Wl,--version-script=' + meson.current_source_dir() / 'symbols.map'],
  link_depends: 'symbols.map',
  cpp_args: library_args,
  version: meson.project_version(),
  install: true)

library_dep = declare_dependency(
  link_with: library,
  include_directories: [library_inc, adapter_inc, engine_inc],
  dependencies: gst_deps)

# The plugin and the helper lie one folder below the library, wherever the prefix is moved. The full
# path is for a link to the plugin, because $ORIGIN is then the folder of the link.
installed_libdir = get_option('prefix') / get_option('libdir')
library_rpath = '$ORIGIN/..' + (get_option('prefix') == '/usr' ? '' : ':' + installed_libdir)

if has_opencl
  subdir('gst-clvideo')
endif

install_headers('gst/clvideo/clvideo.h', subdir: 'gstreamer-1.0/gst/clvideo')
import('pkgconfig').generate(
  name: 'gstreamer-clvideo-1.0',
  description: 'OpenCL contexts, buffers, HOG data and tensors of the clvideo elements',
  version: meson.project_version(),
  requires: 'gstreamer-1.0',
  subdirs: 'gstreamer-1.0',
  libraries: ['-L${libdir}', '-lgstclvideo-1.0'])
