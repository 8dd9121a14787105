traxlab_library(cost
  SOURCES cacti.cc cost.cc prices.cc unit_usage.cc
  PUBLIC traxlab::dram_model
  PRIVATE traxlab::units)
