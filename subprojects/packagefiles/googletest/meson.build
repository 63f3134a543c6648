project('googletest', 'cpp', version: '1.12.1', license: 'BSD-3-Clause',
  default_options: ['cpp_std=c++17', 'warning_level=0', 'werror=false'])

gtest_inc = include_directories('googletest/include', is_system: true)
gtest = static_library('gtest', 'googletest/src/gtest-all.cc',
  include_directories: [gtest_inc, 'googletest'])
gtest_dep = declare_dependency(link_with: gtest, include_directories: gtest_inc,
  dependencies: dependency('threads'))
