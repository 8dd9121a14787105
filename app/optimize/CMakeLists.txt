traxlab_library(optimize
  SOURCES gaussian_process.cc goal.cc proposer.cc roofline.cc search.cc search_report.cc space.cc
          surrogate.cc optimize_command.cc
  PUBLIC traxlab::sweep)
