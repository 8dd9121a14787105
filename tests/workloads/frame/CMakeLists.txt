traxlab_test(frame
  SOURCES command_test.cc fields_test.cc lights_test.cc paths_test.cc pixel_passes_test.cc
          planning_test.cc rendered.cc
  LIBRARIES traxlab::frame traxlab_test_browser traxlab_test_command)
target_compile_definitions(frame_test PRIVATE "FRAME_TEST_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
