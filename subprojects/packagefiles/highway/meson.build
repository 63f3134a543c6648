project('highway', 'cpp', version: '1.0.3', license: 'Apache-2.0',
  default_options: ['cpp_std=c++17', 'warning_level=0', 'werror=false'])

highway_inc = include_directories('.', is_system: true)
highway = static_library('hwy', 'hwy/aligned_allocator.cc', 'hwy/per_target.cc', 'hwy/targets.cc',
  include_directories: highway_inc,
  # On 32-bit ARM with VFPv4, its headers name the type of half floats.
  cpp_args: meson.get_compiler('cpp').get_supported_arguments('-mfp16-format=ieee'),
  pic: true)
highway_dep = declare_dependency(link_with: highway, include_directories: highway_inc)
