set(example ${PROJECT_SOURCE_DIR}/examples/own_memory)
add_subdirectory(${example} own_memory)

traxlab_test(examples SOURCES own_memory_test.cc
  LIBRARIES traxlab::sim traxlab::scene traxlab::toolchain)
target_compile_definitions(examples_test PRIVATE "TRAXLAB_OWN_MEMORY=\"$<TARGET_FILE:own_memory>\"")
add_dependencies(examples_test own_memory)

# Above, it shares this build's libraries. Building them again as a subproject would take minutes.
add_test(NAME examples.OwnMemory.ConfiguresAsAProjectOfItsOwn
  COMMAND ${CMAKE_COMMAND} --fresh -G ${CMAKE_GENERATOR} -S ${example} -B standalone
          -DTRAXLAB_DIR=${PROJECT_SOURCE_DIR})
