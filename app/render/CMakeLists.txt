traxlab_library(render
  SOURCES launch_sum.cc pass_ledger.cc render_command.cc sequence_launcher.cc
  PUBLIC traxlab::workload traxlab::frame
  PRIVATE traxlab::backend traxlab::graph_commands traxlab::profile traxlab::run)
