# The library looks for its helper in a folder of this name beside itself.
probe_sources = files('probe.cpp')
probe = executable('clvideo-probe', probe_sources,
  dependencies: engine_dep,
  install: true,
  install_dir: get_option('libdir') / 'gst-clvideo')
