pkg_check_modules(XxHash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
traxlab_library(support
  SOURCES choices.cc data_directory.cc files.cc hash.cc process.cc worker_pool.cc
  PUBLIC fmt::fmt
  PRIVATE PkgConfig::XxHash)

pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
traxlab_library(images SOURCES image_reader.cc PUBLIC traxlab::support PRIVATE PkgConfig::stb)

find_package(yaml-cpp REQUIRED GLOBAL)
traxlab_library(yaml SOURCES yaml_document.cc PUBLIC traxlab::support yaml-cpp)

file(RELATIVE_PATH data_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/traxlab)
set_source_files_properties(data_directory.cc PROPERTIES COMPILE_DEFINITIONS
  "TRAXLAB_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";TRAXLAB_DATA_FROM_BIN=\"${data_from_bin}\"")
