adapter_sources += files('clcontext.cpp')
