# A project of its own. It links an installed traxlab; if there is none, or TRAXLAB_DIR is given, it
# takes the source tree as a subdirectory. Copy this folder anywhere, and:
#
#   cmake -S own_memory -B build [-DTRAXLAB_DIR=path/to/traxlab]
#   cmake --build build
#   build/own_memory path/to/traxlab/workloads/programs/spheres.cc spheres.png
cmake_minimum_required(VERSION 3.25)
project(own_memory LANGUAGES CXX)

if(NOT TARGET traxlab::sim AND NOT TRAXLAB_DIR)
  find_package(traxlab CONFIG QUIET)
endif()
if(NOT TARGET traxlab::sim)
  set(TRAXLAB_DIR ${PROJECT_SOURCE_DIR}/../.. CACHE PATH "traxlab's source tree")
  option(TRAXLAB_TESTS "Build traxlab's tests too" OFF)
  add_subdirectory(${TRAXLAB_DIR} traxlab EXCLUDE_FROM_ALL)
endif()

add_executable(own_memory own_memory.cc)
target_link_libraries(own_memory PRIVATE traxlab::sim traxlab::scene traxlab::toolchain)
