traxlab_library(baking
  SOURCES atlas.cc baked_material.cc baker.cc dependence.cc faces.cc gltf_document.cc
          gltf_export.cc look_ups.cc packing.cc probe.cc texture_file.cc
  PUBLIC traxlab::backend traxlab::distill traxlab::scene
  PRIVATE Threads::Threads)
