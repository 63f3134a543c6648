embed = find_program('embed')

sample_sources = ['formats/load.cl', 'formats/store.cl', 'chain/convert.cl', 'chain/color_map.cl',
  'chain/sample.cl']
wide_sample_sources = ['formats/load.cl', 'formats/store.cl', 'formats/store_columns.cl', 'chain/convert.cl',
  'formats/load_taps.cl', 'chain/sample_wide.cl']
wide_yuv_sources = ['formats/store.cl', 'chain/yuv_to_rgb.cl', 'formats/load_wide.cl', 'formats/store_wide.cl',
  'chain/yuv_to_rgb_wide.cl']
scale_sources = [sample_sources, 'chain/scale.cl']

# Each program becomes NAME_cl.h, which defines clvideo::kernels::NAME. The code for one class of device has
# programs of its own, so that the compilers of other devices never see it.
programs = {
  'yuv_to_rgb': ['formats/store.cl', 'chain/yuv_to_rgb.cl'],
  'yuv_to_rgb_turned': [wide_yuv_sources, 'chain/yuv_to_rgb_turned.cl'],
  'yuv_to_rgb_wide': wide_yuv_sources,
  'batch': [sample_sources, 'chain/slots.cl', 'chain/batch.cl'],
  'batch_wide': [wide_sample_sources, 'chain/slots.cl', 'chain/batch_wide.cl'],
  'blend': ['blend/samples.cl', 'blend/blend.cl', 'blend/paint.cl'],
  'copy': ['opencl/copy.cl'],
  'debayer': ['formats/store.cl', 'debayer/raw.cl', 'debayer/colors.cl', 'debayer/integers.cl',
    'debayer/methods.cl', 'debayer/steps.cl', 'debayer/debayer.cl'],
  'debayer_correct': ['formats/store.cl', 'debayer/raw.cl', 'debayer/correct.cl'],
  'debayer_gather': ['debayer/raw.cl', 'debayer/gather.cl'],
  'debayer_quads': ['formats/store.cl', 'debayer/raw.cl', 'debayer/colors.cl', 'debayer/integers.cl',
    'debayer/methods.cl', 'debayer/steps.cl', 'debayer/store_quads.cl', 'debayer/quads.cl'],
  'debayer_strips': ['formats/store.cl', 'debayer/raw.cl', 'debayer/colors.cl', 'debayer/floats.cl',
    'debayer/methods.cl', 'debayer/store_quads.cl', 'debayer/strips.cl'],
  'debayer_wide': ['formats/store_wide.cl', 'debayer/wide.cl'],
  'halve': ['chain/halve.cl'],
  'hog': ['hog/votes.cl', 'hog/hog.cl'],
  'hog_blocks': ['hog/votes.cl', 'hog/tiles.cl', 'hog/block_rows.cl', 'hog/blocks.cl'],
  'hog_blocks_wide': ['hog/votes.cl', 'hog/tiles.cl', 'hog/block_rows.cl', 'hog/blocks_wide.cl'],
  'hog_detect': ['hog/tiles.cl', 'hog/detect.cl'],
  'match': ['match/match.cl'],
  'match_resident': ['match/match.cl', 'match/resident.cl'],
  'pack_v210': ['formats/pack_v210.cl'],
  'pose': ['pose/pose.cl'],
  'pose_shared': ['pose/pose.cl', 'pose/shared.cl'],
  'reformat': ['formats/load_wide.cl', 'formats/store_wide.cl', 'chain/reformat.cl'],
  'scale': [scale_sources, 'formats/load_wide.cl', 'chain/reduce.cl'],
  'scale_by_alpha': [scale_sources, 'chain/weigh.cl'],
  'scale_wide': [wide_sample_sources, 'chain/scale_wide.cl'],
  'tone_map': ['formats/load_wide.cl', 'chain/color_map.cl', 'chain/tone_map.cl'],
  'warp': ['formats/load.cl', 'formats/store.cl', 'chain/convert.cl', 'chain/color_map.cl', 'chain/mesh.cl',
    'chain/warp.cl'],
  'warp_wide': ['formats/load.cl', 'formats/store.cl', 'formats/store_columns.cl', 'chain/convert.cl',
    'formats/load_taps.cl', 'chain/mesh.cl', 'chain/warp_wide.cl'],
}
kernel_headers = []
foreach name, sources : programs
  kernel_headers += custom_target(name + '_cl.h',
    input: ['prelude.cl', sources],
    output: name + '_cl.h',
    command: [embed, name, '@INPUT@'],
    capture: true)
endforeach
kernels_inc = include_directories('.')
