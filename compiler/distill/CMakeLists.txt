traxlab_library(distill
  SOURCES distill.cc measured_fit.cc pattern.cc rewriter.cc rule_file.cc rule_set.cc
          shape.cc terms.cc
  PUBLIC traxlab::material
  PRIVATE traxlab::backend traxlab::mdl)

install(DIRECTORY rules DESTINATION ${CMAKE_INSTALL_DATADIR}/traxlab/compiler/distill)
