adapter_sources += files(
  'clcompositor.cpp',
  'input.cpp',
  'layout.cpp',
  'output_caps.cpp',
  'settings.cpp',
  'wall.cpp')
