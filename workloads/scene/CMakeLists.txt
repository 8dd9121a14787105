pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(Deflate REQUIRED IMPORTED_TARGET libdeflate)
find_package(tinyexr REQUIRED)

traxlab_library(scene
  SOURCES bvh.cc corner_data.cc framing.cc layout.cc line_reader.cc memory_map.cc mtl.cc obj.cc picture.cc
          polygon.cc referenced_file.cc sampling_tables.cc scene.cc scene_layout.cc texture.cc
          treelets.cc view.cc
  PUBLIC traxlab::support
  PRIVATE PkgConfig::Deflate PkgConfig::stb tinyexr::tinyexr)
