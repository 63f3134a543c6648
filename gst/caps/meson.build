adapter_sources += files(
  'caps_difference.cpp',
  'caps_forms.cpp',
  'color_space_caps.cpp',
  'scale_caps.cpp',
  'size_fixation.cpp',
  'stock_format.cpp',
  'video_caps.cpp',
  'video_format.cpp',
  'video_formats.cpp')
