element_sources = files(
  'bayer_format.cpp',
  'clcontext.cpp',
  'cldebayer.cpp',
  'clhoggrad.cpp',
  'cltemplatematch.cpp',
  'clyuv2rgb.cpp',
  'features.cpp',
  'hog_caps.cpp',
  'match_report.cpp',
  'template_list.cpp',
  'template_loader.cpp')
