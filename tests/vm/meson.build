executable('kernel-tests', 'kernel_test.cpp',
  dependencies: [library_dep, engine_dep, support_dep],
  override_options: ['optimization=0'],
  export_dynamic: true)
