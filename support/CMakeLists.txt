traxlab_library(support
  SOURCES choices.cc confinement.cc data_directory.cc file_draft.cc files.cc hash.cc
          named_file.cc process.cc recent_work.cc worker_pool.cc
  PUBLIC fmt::fmt
  PRIVATE PkgConfig::XxHash $<BUILD_INTERFACE:traxlab_data_location>)
traxlab_data_location(${PROJECT_SOURCE_DIR})
# Inline functions of our headers must round in a user's program as they do in ours.
target_compile_options(traxlab_support INTERFACE -ffp-contract=off)

traxlab_library(images
  SOURCES exr_file.cc image_reader.cc
  PUBLIC traxlab::support
  PRIVATE OpenEXR::OpenEXR PkgConfig::stb)

traxlab_library(yaml SOURCES yaml_document.cc PUBLIC traxlab::support PkgConfig::YamlCpp)

file(RELATIVE_PATH data_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/traxlab)
set_source_files_properties(data_directory.cc PROPERTIES COMPILE_DEFINITIONS
  "TRAXLAB_DATA_FROM_BIN=\"${data_from_bin}\"")
