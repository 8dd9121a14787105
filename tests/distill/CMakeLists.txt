set(example ${PROJECT_SOURCE_DIR}/examples/distilling_glsl)
add_subdirectory(${example} distilling_glsl)

traxlab_test(distill
  SOURCES baking_test.cc commands_test.cc gltf_test.cc models_test.cc rules_test.cc
  LIBRARIES traxlab::baking traxlab::shading traxlab_test_browser traxlab_test_command
            traxlab_test_statistics)
target_compile_definitions(distill_test PRIVATE
  "TRAXLAB_DISTILLING_GLSL=\"$<TARGET_FILE:distilling_glsl>\"")
add_dependencies(distill_test distilling_glsl)

add_executable(distilling_bench ../bench/distilling.cc)
target_link_libraries(distilling_bench PRIVATE traxlab::material_commands)

add_executable(distilling_speed ../bench/distilling_speed.cc)
target_link_libraries(distilling_speed PRIVATE traxlab::baking)
