adapter_sources += files(
  'allocation.cpp',
  'buffer_frame.cpp',
  'dmabuf_allocator.cpp',
  'memory.cpp',
  'memory_import.cpp',
  'pool.cpp',
  'writable.cpp')
