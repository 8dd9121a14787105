traxlab_library(scene
  SOURCES bvh.cc corner_data.cc framing.cc layout.cc line_reader.cc memory_map.cc mtl.cc
          mtl_to_pbr.cc obj.cc picture.cc
          polygon.cc referenced_file.cc sampling_tables.cc scene.cc scene_layout.cc texture.cc
          treelets.cc view.cc wide_bvh.cc
          gltf/accessor.cc gltf/document.cc gltf/gltf.cc gltf/materials.cc gltf/primitives.cc
          gltf/schema.cc
  PUBLIC traxlab::support
  PRIVATE PkgConfig::Deflate traxlab::images PkgConfig::TinyGltf
          nlohmann_json::nlohmann_json)
