traxlab_library(tracer
  SOURCES material_table.cc material_traits.cc scene_tables.cc studio.cc
  PUBLIC traxlab::backend traxlab::shading)
