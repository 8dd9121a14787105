traxlab_test(graph
  SOURCES command_test.cc errors_test.cc format_test.cc nodes_test.cc subgraphs_test.cc time_test.cc
  LIBRARIES traxlab::backend traxlab::graph traxlab_test_browser traxlab_test_command)
