plugin = shared_module('gstclvideo', 'plugin.cpp',
  dependencies: library_dep,
  # Whoever builds the plugin needs the helper too.
  link_depends: has_opencl ? probe : [],
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0',
  install_rpath: library_rpath)

plugin_dir = meson.current_build_dir()

# A distribution's GStreamer does not look in /usr/local.
if get_option('prefix') == '/usr/local' and not meson.is_cross_build()
  meson.add_install_script('link-plugin', installed_libdir / 'gstreamer-1.0/libgstclvideo.so',
    dependency('gstreamer-1.0').get_variable(pkgconfig: 'pluginsdir'))
endif
