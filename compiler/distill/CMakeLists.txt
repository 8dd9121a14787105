traxlab_library(distill
  SOURCES distill.cc pattern.cc rewriter.cc rule_file.cc rule_set.cc shape.cc terms.cc
  PUBLIC traxlab::material
  PRIVATE traxlab::mdl)

install(DIRECTORY rules DESTINATION ${CMAKE_INSTALL_DATADIR}/traxlab/compiler/distill)
