traxlab_test(shading
  SOURCES environment_test.cc scene_materials_test.cc surfaces_test.cc
  LIBRARIES traxlab::shading traxlab_test_command traxlab_test_statistics)
