traxlab_library(material_commands
  SOURCES ball.cc check_command.cc
          compile_command.cc manifest.cc render_command.cc
          inspect_command.cc inspection.cc graph_source.cc material_source.cc
          maps_command.cc
          material_command.cc
  PUBLIC traxlab::app traxlab::backend traxlab::graph_commands traxlab::material traxlab::tracer)
