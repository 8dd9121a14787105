traxlab_test(tracer
  SOURCES ball_test.cc corpus_test.cc light_test.cc linking_test.cc media_test.cc stage.cc
  LIBRARIES traxlab::material_commands traxlab_test_browser traxlab_test_command)
