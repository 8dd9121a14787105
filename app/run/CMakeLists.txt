traxlab_library(run
  SOURCES gdb_session.cc run_command.cc
  PUBLIC traxlab::workload
  PRIVATE traxlab::advice traxlab::gdb traxlab::inspect)
