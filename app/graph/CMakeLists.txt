traxlab_library(graph_commands
  SOURCES graph_parts.cc node_reference.cc nodes_command.cc
  PUBLIC traxlab::workload traxlab::graph
  PRIVATE traxlab::profile)
