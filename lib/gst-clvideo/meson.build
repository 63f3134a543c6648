# The library looks for its helper in a folder of this name beside itself.
helper_sources = files('helper.cpp')
probe_sources = files('probe.cpp') + helper_sources
probe = executable('clvideo-probe', probe_sources,
  dependencies: engine_dep,
  install: true,
  install_rpath: library_rpath,
  install_dir: get_option('libdir') / 'gst-clvideo')
