traxlab_library(trace
  SOURCES perfetto.cc pipeline.cc vcd.cc
  PUBLIC traxlab::workload
  PRIVATE traxlab::profile)
