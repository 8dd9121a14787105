traxlab_test(studio
  SOURCES edits_test.cc random_edits_test.cc server_test.cc session_test.cc
  LIBRARIES traxlab::studio_document traxlab::yaml traxlab_test_command)
