traxlab_library(graph
  SOURCES animation.cc arguments.cc binder.cc checker.cc code.cc document.cc drafts.cc fields.cc
          graph.cc
          library.cc lower.cc node.cc outline.cc precompute.cc settings.cc shorthands.cc sketch.cc
          types.cc values.cc yaml.cc
  PUBLIC traxlab::material
  PRIVATE traxlab::yaml)
