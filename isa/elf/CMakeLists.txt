traxlab_library(elf
  SOURCES call_graph.cc debug_info.cc elf_file.cc load_program.cc unwind.cc
  PUBLIC traxlab::isa traxlab::support
  PRIVATE Boost::headers PkgConfig::ElfUtils)
