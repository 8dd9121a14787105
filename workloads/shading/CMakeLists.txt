traxlab_library(shading
  SOURCES environment.cc
  PUBLIC traxlab::scene traxlab::material
  PRIVATE traxlab::backend)
