adapter_sources += files(
  'cltensor.cpp',
  'slots.cpp',
  'tensor_caps.cpp',
  'tensor_meta.cpp',
  'tensor_properties.cpp',
  'tensor_shape.cpp')
