traxlab_library(backend
  SOURCES link_unit.cc native_code.cc options.cc state_use.cc
          distribution/brightness.cc distribution/exports.cc distribution/library.cc
          distribution/parts.cc distribution/routines.cc distribution/shares.cc
          distribution/text_results.cc distribution/walk.cc
          lower/arithmetic.cc lower/arrays.cc lower/expressions.cc lower/externals.cc
          lower/layout.cc lower/program.cc lower/schedule.cc lower/statements.cc
          measured/ies.cc measured/light_profile.cc measured/mbsdf.cc measured/measurement.cc
          print/dialect.cc print/entry_printer.cc print/lines.cc print/record_printer.cc
          print/routine_printer.cc print/unit_printer.cc
          scalar/builder.cc scalar/code.cc scalar/inline.cc scalar/prune.cc
          textures/dds.cc textures/exr.cc textures/image.cc textures/image_file.cc
          textures/image_set.cc textures/texture_pack.cc
  PUBLIC traxlab::material traxlab::toolchain
  PRIVATE traxlab::mdl traxlab::images Threads::Threads ${CMAKE_DL_LIBS})

# The printer starts generated code with these.
install(DIRECTORY target DESTINATION ${CMAKE_INSTALL_DATADIR}/traxlab/compiler/backend)
