project('gst-clvideo', 'cpp',
  version: '0.1.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 0.56',
  default_options: ['cpp_std=c++17', 'buildtype=release', 'warning_level=2'])

gst_version = '>= 1.14'
gst_deps = [
  dependency('gstreamer-1.0', version: gst_version, include_type: 'system'),
  dependency('gstreamer-base-1.0', version: gst_version, include_type: 'system'),
  dependency('gstreamer-video-1.0', version: gst_version, include_type: 'system'),
  dependency('gdk-pixbuf-2.0', include_type: 'system'),
]
analytics_dep = dependency('gstreamer-analytics-1.0', include_type: 'system', required: false)
highway_dep = dependency('libhwy', version: '>= 1.0.3', include_type: 'system',
  fallback: ['highway', 'highway_dep'])
glib_dep = dependency('glib-2.0', include_type: 'system')
threads_dep = dependency('threads')

cpp = meson.get_compiler('cpp')
dl_dep = cpp.find_library('dl')
opencl_deps = [dependency('OpenCL', include_type: 'system')]
if not cpp.has_header('CL/opencl.hpp', dependencies: opencl_deps)
  opencl_deps += subproject('opencl-clhpp').get_variable('opencl_clhpp_dep')
endif

add_project_arguments(
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_58',
  '-DCLVIDEO_VERSION="@0@"'.format(meson.project_version()),
  '-DCLVIDEO_ANALYTICS=@0@'.format(analytics_dep.found().to_int()),
  # cl_int4 and its kin carry alignment attributes, and are passed through templates.
  '-Wno-ignored-attributes',
  '-Wshadow',
  '-Wnon-virtual-dtor',
  language: 'cpp')

subdir('kernels')
subdir('common')
subdir('gst')
subdir('tools')

if get_option('peers').enabled() or get_option('benchmark').enabled()
  # Debian's opencv4.pc comes only with every module installed.
  opencv_dep = declare_dependency(
    compile_args: ['-isystem', get_option('opencv_include_dir')],
    dependencies: [cpp.find_library('opencv_core'), cpp.find_library('opencv_imgproc'),
      cpp.find_library('opencv_objdetect')])
endif
if get_option('peers').enabled()
  subdir('docs/examples')
endif
subdir('tests')
