traxlab_library(preview
  SOURCES cost_worker.cc inbox.cc picture_worker.cc previewer.cc programs.cc refinement.cc
          stand_in.cc subject.cc wire.cc worker.cc worker_link.cc
  PUBLIC traxlab::support
  PRIVATE traxlab::inspect traxlab::material_commands traxlab::render)
