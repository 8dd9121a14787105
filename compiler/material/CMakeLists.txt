traxlab_library(material
  SOURCES argument.cc argument_block.cc compile.cc compiled_material.cc dag.cc database.cc
          definition.cc describe.cc digest.cc inliner.cc instance.cc mdl_text.cc node.cc path.cc
          resource_table.cc save.cc save_dag.cc simplify.cc
          standalone_text.cc source.cc
  PUBLIC traxlab::ir traxlab::mdl
  PRIVATE PkgConfig::XxHash)
