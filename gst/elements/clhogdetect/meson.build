adapter_sources += files('clhogdetect.cpp')
