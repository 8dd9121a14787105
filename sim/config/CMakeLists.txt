traxlab_library(config
  SOURCES key_names.cc key_table.cc key_values.cc machine_draft.cc machine_text.cc
          simtrax_reader.cc validate.cc yaml_reader.cc
  PUBLIC traxlab::support nlohmann_json::nlohmann_json
  PRIVATE traxlab::yaml)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/configs DESTINATION ${CMAKE_INSTALL_DATADIR}/traxlab)
