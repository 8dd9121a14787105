traxlab_library(graph_commands
  SOURCES graph_parts.cc node_reference.cc nodes_command.cc
  PUBLIC traxlab::app traxlab::graph
  PRIVATE traxlab::profile)
