traxlab_test(preview
  SOURCES failures_test.cc pictures_test.cc viewer.cc
  LIBRARIES traxlab::preview traxlab::scene traxlab_test_command)
