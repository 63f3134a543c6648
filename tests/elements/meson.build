german_locale = custom_target('german-locale',
  output: 'de_DE.UTF-8',
  command: [find_program('localedef'), '-i', 'de_DE', '-f', 'UTF-8', '@OUTPUT@'])
test_env.set('CLVIDEO_TEST_LOCALES', meson.current_build_dir())

element_tests = executable('element-tests',
  'allocation_test.cpp',
  'backend_test.cpp',
  'borders_test.cpp', 'boxes_test.cpp',
  'buffers_test.cpp',
  'cache_test.cpp',
  'choice_test.cpp',
  'clcontext_test.cpp',
  'clconvertscale_caps_test.cpp',
  'clconvertscale_chroma_test.cpp',
  'clconvertscale_formats_test.cpp',
  'clconvertscale_metas_test.cpp',
  'clconvertscale_test.cpp',
  'cldebayer_camera_test.cpp',
  'cldebayer_scaling_test.cpp',
  'cldebayer_test.cpp',
  'cldebayer_tuning_test.cpp',
  'clhogdetect_test.cpp',
  'clhoggrad_test.cpp',
  'cloverlay_test.cpp',
  'cltemplatematch_test.cpp',
  'cltensor_batch_test.cpp',
  'cltensor_test.cpp',
  'clwarp_test.cpp',
  'clyuv2rgb_test.cpp',
  'color_test.cpp',
  'default_picture_test.cpp',
  'dmabuf_test.cpp',
  'endurance_test.cpp',
  'every_element_test.cpp',
  'fault_test.cpp',
  'library_test.cpp',
  'masks_test.cpp',
  'negotiation_test.cpp',
  'orientation_test.cpp',
  'playing_test.cpp',
  'pose_test.cpp',
  'refusal_test.cpp',
  'refused_caps_test.cpp',
  'resident_test.cpp',
  'template_files_test.cpp',
  'template_list_test.cpp',
  'tensor_caps_test.cpp',
  has_compositor ? files('clcompositor_stock_test.cpp', 'clcompositor_test.cpp',
    'whole_wall_test.cpp') : [],
  dependencies: [library_dep, engine_dep, support_dep, element_table_dep, analytics_dep,
    dependency('gstreamer-controller-1.0', include_type: 'system')],
  cpp_pch: '../pch/headers.h',
  # These tests take far longer to optimise than to run.
  override_options: ['optimization=0'],
  export_dynamic: true)

# Two shards keep two cores busy.
foreach shard : ['0', '1']
  shard_env = test_env
  shard_env.set('GTEST_TOTAL_SHARDS', '2')
  shard_env.set('GTEST_SHARD_INDEX', shard)
  test('elements ' + shard, element_tests,
    env: shard_env, depends: [plugin, german_locale, ti_library, simulated_probe],
    suite: 'elements', timeout: 1200)
endforeach
