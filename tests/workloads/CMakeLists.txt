find_package(embree REQUIRED)
find_package(tinyobjloader REQUIRED)

add_library(traxlab_image_tracer STATIC image_tracer.cc)
target_link_libraries(traxlab_image_tracer PUBLIC traxlab::scene)

traxlab_test(scene
  SOURCES bvh_test.cc gltf_test.cc layout_test.cc scene_files_test.cc
  LIBRARIES traxlab_image_tracer embree tinyobjloader::tinyobjloader PkgConfig::stb
            nlohmann_json::nlohmann_json)
traxlab_test(programs
  SOURCES programs_test.cc
  LIBRARIES traxlab::scene traxlab::sim traxlab::toolchain)

traxlab_test(intersect
  SOURCES intersect_test.cc
  LIBRARIES traxlab::scene traxlab::sim traxlab::toolchain embree)

add_executable(scene_bench scene_bench.cc)
target_link_libraries(scene_bench PRIVATE traxlab_image_tracer)

add_subdirectory(shading)
