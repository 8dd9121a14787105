traxlab_library(shading
  SOURCES bindings.cc environment.cc environment_maps.cc pbr_instance.cc scene_materials.cc
  PUBLIC traxlab::scene traxlab::graph traxlab::material
  PRIVATE traxlab::backend traxlab::images traxlab::yaml)
