project('gst-clvideo', 'cpp',
  version: '0.1.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 0.56',
  default_options: ['cpp_std=c++17', 'buildtype=release', 'warning_level=2'])

gst_deps = []
foreach name : ['gstreamer', 'gstreamer-base', 'gstreamer-video', 'gstreamer-allocators']
  gst_deps += dependency(name + '-1.0', version: '>= 1.14', include_type: 'system')
endforeach
# GstVideoAggregator came with this version.
has_compositor = gst_deps[0].version().version_compare('>= 1.16')
analytics_dep = dependency('gstreamer-analytics-1.0', include_type: 'system',
  required: get_option('analytics'))
pixbuf_dep = dependency('gdk-pixbuf-2.0', include_type: 'system',
  required: get_option('template_files'))
pango_dep = dependency('pangoft2', include_type: 'system', required: get_option('captions'))
yaml_dep = dependency('yaml-0.1', include_type: 'system', required: get_option('yaml'))
highway_dep = dependency('libhwy', version: '>= 1.0.3', include_type: 'system',
  fallback: ['highway', 'highway_dep'])
glib_dep = dependency('glib-2.0', include_type: 'system')
threads_dep = dependency('threads')

cpp = meson.get_compiler('cpp')
dl_dep = cpp.find_library('dl')
atomic_dep = cpp.find_library('atomic', required: false)

# Vendors' SDKs have the library, but no pkg-config file.
opencl_dep = dependency(get_option('opencl').disabled() ? '' : 'OpenCL', include_type: 'system',
  required: false)
if not opencl_dep.found()
  opencl_dep = cpp.find_library('OpenCL', required: get_option('opencl'))
endif
has_opencl = opencl_dep.found()
opencl_deps = [opencl_dep]
if has_opencl and not cpp.has_header('CL/opencl.hpp', dependencies: opencl_dep)
  opencl_deps += [subproject('opencl-headers').get_variable('opencl_headers_dep'),
    subproject('opencl-clhpp').get_variable('opencl_clhpp_dep')]
endif

add_project_arguments(
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_58',
  '-DCLVIDEO_VERSION="@0@"'.format(meson.project_version()),
  '-DCLVIDEO_ANALYTICS=@0@'.format(analytics_dep.found().to_int()),
  '-DCLVIDEO_CAPTIONS=@0@'.format(pango_dep.found().to_int()),
  '-DCLVIDEO_COMPOSITOR=@0@'.format(has_compositor.to_int()),
  '-DCLVIDEO_OPENCL=@0@'.format(has_opencl.to_int()),
  '-DCLVIDEO_TEMPLATE_FILES=@0@'.format(pixbuf_dep.found().to_int()),
  # cl_int4 and its kin carry alignment attributes, and are passed through templates.
  '-Wno-ignored-attributes',
  # Notes on what GCC 7 changed for ARM.
  '-Wno-psabi',
  '-Wshadow',
  '-Wnon-virtual-dtor',
  language: 'cpp')
if host_machine.cpu_family() in ['arm', 'aarch64']
  # Highway names the type of half floats. And by default GCC keeps a pair of vectors on the stack.
  add_project_arguments(cpp.get_supported_arguments('-mfp16-format=ieee',
    '--param=sra-max-scalarization-size-Ospeed=256'), language: 'cpp')
endif

# lib/symbols.map decides what the library shows, and nobody may replace any of it.
library_args = cpp.get_supported_arguments('-fvisibility-inlines-hidden',
  '-fno-semantic-interposition')

adapter_inc = include_directories('gst')
adapter_sources = []

subdir('kernels')
subdir('common')
subdir('gst/base')
subdir('gst/caps')
subdir('gst/memory')
subdir('gst/metas')
subdir('gst/elements')
subdir('lib')
subdir('gst')
subdir('tools')

if get_option('peers').enabled() or get_option('benchmark').enabled()
  # Debian's opencv4.pc comes only with every module installed.
  opencv_dep = declare_dependency(
    compile_args: ['-isystem', get_option('opencv_include_dir')],
    dependencies: [cpp.find_library('opencv_core'), cpp.find_library('opencv_imgproc'),
      cpp.find_library('opencv_objdetect'), pixbuf_dep])
  zimg_dep = dependency('zimg', include_type: 'system')
endif
if get_option('peers').enabled()
  subdir('docs/examples')
endif
if has_opencl and pixbuf_dep.found() and yaml_dep.found()
  subdir('tests')
elif get_option('tests').enabled() or get_option('benchmark').enabled()
  error('The tests and the benchmark need the options opencl, template_files and yaml')
endif
