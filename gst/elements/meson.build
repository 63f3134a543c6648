adapter_sources += files('elements.cpp', 'features.cpp')

if has_compositor
  subdir('clcompositor')
endif
subdir('clcontext')
subdir('clconvertscale')
subdir('cldebayer')
subdir('clhogdetect')
subdir('clhoggrad')
subdir('cloverlay')
subdir('cltemplatematch')
subdir('cltensor')
subdir('clwarp')
subdir('clyuv2rgb')
