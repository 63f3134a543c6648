adapter_sources += files(
  'captions.cpp',
  'cloverlay.cpp',
  'compositions.cpp',
  'overlay_properties.cpp',
  pango_dep.found() ? 'typesetter.cpp' : 'no_typesetter.cpp')
