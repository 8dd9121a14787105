traxlab_library(console
  SOURCES command_line.cc command_table.cc completion.cc help.cc output_files.cc terminal.cc
          text_table.cc version.cc
  PUBLIC traxlab::support
  PRIVATE Boost::program_options)
set_source_files_properties(version.cc PROPERTIES COMPILE_DEFINITIONS
  "TRAXLAB_VERSION=\"${PROJECT_VERSION}\"")
