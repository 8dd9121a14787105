traxlab_library(inspect
  SOURCES inspection.cc
  PUBLIC traxlab::profile traxlab::trace
  PRIVATE traxlab::report)
