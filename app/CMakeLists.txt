find_package(Boost CONFIG REQUIRED COMPONENTS program_options)

add_subdirectory(advice)
add_subdirectory(compare)
add_subdirectory(graph)
add_subdirectory(inspect)
add_subdirectory(page)
add_subdirectory(profile)
add_subdirectory(report)
add_subdirectory(trace)

traxlab_library(app
  SOURCES command_line.cc json_fields.cc output_files.cc progress.cc record.cc record_json.cc
          run_options.cc shading_options.cc simtrax_flags.cc simulate.cc summary.cc terminal.cc text_table.cc
          statistics_json.cc workload.cc command_table.cc gdb_session.cc
          material_costs.cc material_scene.cc render/pass_tables.cc
          help/completion.cc help/help.cc
          material/code_options.cc material/diagnostics.cc material/missing_textures.cc
  PUBLIC traxlab::config traxlab::cost traxlab::scene traxlab::sim traxlab::toolchain
         traxlab::tracer
  PRIVATE traxlab::gdb traxlab::bottleneck Boost::program_options)
set_source_files_properties(record.cc PROPERTIES COMPILE_DEFINITIONS
  "TRAXLAB_VERSION=\"${PROJECT_VERSION}\"")

traxlab_library(run SOURCES run_command.cc PUBLIC traxlab::app
  PRIVATE traxlab::advice traxlab::inspect)

add_subdirectory(material)
add_subdirectory(render)
add_subdirectory(studio)
add_subdirectory(studio/preview)
add_subdirectory(sweep)
add_subdirectory(optimize)

add_executable(traxlab main.cc disassemble_command.cc machines_command.cc
  new_command.cc help/completion_command.cc optimize_command.cc sweep_command.cc)
target_link_libraries(traxlab PRIVATE traxlab::app traxlab::isa traxlab::optimize traxlab::preview
  traxlab::advice traxlab::compare traxlab::inspect traxlab::material_commands traxlab::render
  traxlab::run traxlab::studio)
set_target_properties(traxlab PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS traxlab EXPORT traxlab_libraries)

add_subdirectory(help)
