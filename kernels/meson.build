embed = find_program('embed')

# Each source becomes NAME_cl.h, which defines clvideo::kernels::NAME.
kernel_headers = []
foreach name : ['copy', 'debayer', 'hog', 'match', 'yuv2rgb']
  kernel_headers += custom_target(name + '_cl.h',
    input: ['prelude.cl', name + '.cl'],
    output: name + '_cl.h',
    command: [embed, name, '@INPUT@'],
    capture: true)
endforeach
kernels_inc = include_directories('.')
