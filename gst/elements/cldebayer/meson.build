adapter_sources += files(
  'bayer_format.cpp',
  'cldebayer.cpp',
  'debayer_caps.cpp',
  'debayer_properties.cpp')
