adapter_sources += files(
  'cltemplatematch.cpp',
  'match_report.cpp',
  'template_ends.cpp',
  'template_list.cpp',
  'template_loader.cpp')
