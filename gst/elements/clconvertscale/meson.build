adapter_sources += files('clconvertscale.cpp')
