embed = find_program('embed')

# Each program becomes NAME_cl.h, which defines clvideo::kernels::NAME. What only large GPUs need is
# kept from other devices' compilers.
programs = {
  'copy': ['copy.cl'],
  'debayer': ['debayer.cl'],
  'debayer_wide': ['wide.cl', 'debayer_wide.cl'],
  'hog': ['hog.cl'],
  'match': ['match.cl'],
  'match_resident': ['match.cl', 'match_resident.cl'],
  'yuv2rgb': ['yuv2rgb.cl'],
  'yuv2rgb_wide': ['yuv2rgb.cl', 'wide.cl', 'yuv2rgb_wide.cl'],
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
