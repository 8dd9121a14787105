find_package(Vulkan REQUIRED)

# Structures of Vulkan's and of ours are filled in by name, and the rest left zero.
add_compile_options(-Wno-missing-field-initializers)

add_library(traxlab_test_vulkan STATIC vulkan.cc)
target_include_directories(traxlab_test_vulkan PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(traxlab_test_vulkan PRIVATE Vulkan::Vulkan)

traxlab_test(backend
  SOURCES batch.cc combiners_test.cc command_test.cc curves_test.cc derivatives_test.cc
          distributions_test.cc fields_test.cc image_files_test.cc language_test.cc
          link_unit_test.cc lobes_test.cc materials_test.cc random_function.cc textures_test.cc
  LIBRARIES traxlab::backend traxlab::graph traxlab::scene traxlab::sim traxlab_test_command
            traxlab_test_statistics
            traxlab_test_vulkan PkgConfig::stb)

add_executable(gpu_check gpu_check.cc)
target_link_libraries(gpu_check PRIVATE traxlab_test_vulkan ${CMAKE_DL_LIBS})
