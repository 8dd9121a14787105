traxlab_test(fields
  SOURCES lowering_test.cc operators_test.cc shapes_test.cc
  LIBRARIES traxlab::backend traxlab::graph)
