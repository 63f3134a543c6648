adapter_sources += files(
  'clhoggrad.cpp',
  'hog_caps.cpp')
