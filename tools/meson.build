if not get_option('tools').disabled()
  doctor = executable('clvideo-doctor',
    'doctor/advice.cpp',
    'doctor/bench.cpp',
    'doctor/calibrate.cpp',
    'doctor/color_chart.cpp',
    'doctor/color_difference.cpp',
    'doctor/command_line.cpp',
    'doctor/device_commands.cpp',
    'doctor/element_harness.cpp',
    'doctor/element_times.cpp',
    'doctor/flat_field.cpp',
    'doctor/frame_meter.cpp',
    'doctor/hardware.cpp',
    'doctor/launch_line.cpp',
    'doctor/log.cpp',
    'doctor/main.cpp',
    'doctor/output.cpp',
    'doctor/pipeline_hooks.cpp',
    'doctor/pipeline_run.cpp',
    'doctor/profile.cpp',
    'doctor/profile_report.cpp',
    'doctor/raw_frame.cpp',
    'doctor/report.cpp',
    'doctor/smoothness.cpp',
    'doctor/suggestion.cpp',
    'doctor/translation.cpp',
    'doctor/verdict.cpp',
    has_opencl ? helper_sources : [],
    include_directories: library_inc,
    dependencies: adapter_dep,
    # What it times is in the engine, which is built for speed.
    override_options: ['optimization=s'],
    install: true)
endif

demo = []
demo_deps = []
can_build_demo = true
foreach name : ['gstreamer-app-1.0', 'gstreamer-pbutils-1.0']
  dep = dependency(name, include_type: 'system', required: get_option('tools'))
  demo_deps += dep
  can_build_demo = can_build_demo and dep.found()
endforeach

if can_build_demo
  demo = executable('clvideo-demo', 'demo.cpp',
    include_directories: adapter_inc,
    dependencies: [gst_deps, demo_deps])
endif
