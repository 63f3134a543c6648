# tools/rigs/boards.sh builds this for the boards. Here it is built for the lint.
executable('board-compile', 'compile.cpp', dependencies: opencl_deps)
