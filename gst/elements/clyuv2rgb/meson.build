adapter_sources += files('clyuv2rgb.cpp')
