adapter_sources += files(
  'detection_message.cpp',
  'detection_metas.cpp',
  'found_objects.cpp',
  'map_meta.cpp',
  'metas.cpp',
  'moved_analytics.cpp',
  'moved_metas.cpp',
  'waiting_boxes.cpp')
