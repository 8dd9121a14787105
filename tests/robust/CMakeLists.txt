traxlab_test(robust
  SOURCES cache_test.cc coordinates_test.cc saved_files_test.cc writing_test.cc
  LIBRARIES traxlab::scene traxlab::toolchain traxlab_test_command)
