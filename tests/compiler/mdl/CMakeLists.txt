traxlab_test(mdl
  SOURCES errors_test.cc loader_test.cc snippets.cc statements_test.cc values_test.cc well_formed.cc
  LIBRARIES traxlab::mdl)

traxlab_test(material_check SOURCES check_command_test.cc LIBRARIES traxlab_test_command)
