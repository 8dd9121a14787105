cmake_minimum_required(VERSION 3.25)
project(traxlab VERSION 0.2.0 LANGUAGES C CXX)

option(TRAXLAB_WERROR "Treat compiler warnings as errors" OFF)
option(TRAXLAB_TESTS "Build the tests and benchmarks" ON)
set(TRAXLAB_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as thread or address,undefined")

include(cmake/Settings.cmake)
include(cmake/Targets.cmake)

add_subdirectory(support)
add_subdirectory(isa)
add_subdirectory(compiler)
add_subdirectory(sim)
add_subdirectory(workloads)
add_subdirectory(app)

if(TRAXLAB_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
