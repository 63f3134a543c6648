adapter_sources += files('clwarp.cpp')
