# A project of its own. It links an installed traxlab; if there is none, or TRAXLAB_DIR is given, it
# takes the source tree as a subdirectory. Copy this folder anywhere, and:
#
#   cmake -S distilling_glsl -B build [-DTRAXLAB_DIR=path/to/traxlab]
#   cmake --build build
#   build/distilling_glsl path/to/traxlab/workloads/examples/materials/marble.mdl marble.png
cmake_minimum_required(VERSION 3.25)
project(distilling_glsl LANGUAGES CXX)

if(NOT TARGET traxlab::distill AND NOT TRAXLAB_DIR)
  find_package(traxlab CONFIG QUIET)
endif()
if(NOT TARGET traxlab::distill)
  set(TRAXLAB_DIR ${PROJECT_SOURCE_DIR}/../.. CACHE PATH "traxlab's source tree")
  option(TRAXLAB_TESTS "Build traxlab's tests too" OFF)
  add_subdirectory(${TRAXLAB_DIR} traxlab EXCLUDE_FROM_ALL)
endif()
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

add_executable(distilling_glsl distilling_glsl.cc offscreen.cc)
target_compile_definitions(distilling_glsl PRIVATE "SPHERE_SHADER=\"${PROJECT_SOURCE_DIR}/sphere.glsl\"")
target_link_libraries(distilling_glsl PRIVATE traxlab::backend traxlab::distill traxlab::tracer
                      OpenGL::OpenGL OpenGL::EGL)
