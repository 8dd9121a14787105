traxlab_library(toolchain
  SOURCES build_cache.cc cache_folder.cc commands.cc compile.cc dependencies.cc installation.cc native.cc
          program_inputs.cc
  PUBLIC traxlab::elf traxlab::support
  PRIVATE Boost::headers Threads::Threads)
