demo_deps = []
can_build_demo = true
foreach name : ['gstreamer-app-1.0', 'gstreamer-pbutils-1.0']
  dep = dependency(name, include_type: 'system', required: get_option('tools'))
  demo_deps += dep
  can_build_demo = can_build_demo and dep.found()
endforeach

if can_build_demo
  executable('clvideo-demo', 'demo.cpp',
    include_directories: adapter_inc,
    dependencies: [gst_deps, demo_deps])
endif
