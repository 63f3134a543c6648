find_people = executable('find-people', 'find_people.cpp',
  dependencies: [opencv_dep, dependency('gstreamer-app-1.0', include_type: 'system')])
