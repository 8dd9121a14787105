traxlab_library(studio_document
  SOURCES document/address.cc document/analysis.cc document/attribute_edits.cc
          document/connections.cc document/document.cc document/graph_edits.cc
          document/node_edits.cc document/editing.cc
          yaml/editor.cc yaml/splices.cc yaml/text.cc yaml/writer.cc
          model.cc scene_file.cc session.cc
  PUBLIC traxlab::graph
  PRIVATE traxlab::graph_commands traxlab::yaml)

traxlab_library(studio
  SOURCES guards.cc server.cc studio.cc studio_command.cc
  PUBLIC traxlab::workload
  PRIVATE traxlab::preview traxlab::studio_document Boost::headers Threads::Threads)
