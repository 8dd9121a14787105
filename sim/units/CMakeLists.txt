# Each entry of the table names its file, which the catalogue includes.
set(table ${PROJECT_SOURCE_DIR}/isa/target/trax_units.def)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
file(READ ${table} text)
string(REGEX MATCHALL "\nTRAX_UNIT\\( *[A-Za-z0-9]+, *[a-z0-9_]+" includes "${text}")
list(TRANSFORM includes REPLACE "[^,]*, *(.*)" "#include \"sim/units/\\1.hpp\"\n")
list(JOIN includes "" includes)
file(CONFIGURE OUTPUT unit_files.inc CONTENT "${includes}")

traxlab_library(units
  SOURCES catalogue.cc walk_recorder.cc
  PUBLIC traxlab::isa)
target_include_directories(traxlab_units PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# Programs are built with the units' files too.
install(DIRECTORY . DESTINATION ${CMAKE_INSTALL_DATADIR}/traxlab/sim/units
        FILES_MATCHING PATTERN *.hpp)
