find_package(Boost CONFIG REQUIRED COMPONENTS program_options)

# Each folder uses only those before it.
foreach(folder console page record workload advice profile trace report inspect run compare graph
               material render sweep optimize studio/preview studio)
  add_subdirectory(${folder})
endforeach()

add_executable(traxlab main.cc disassemble_command.cc machines_command.cc new_command.cc
  help/completion_command.cc)
target_link_libraries(traxlab PRIVATE traxlab::compare traxlab::isa traxlab::material_commands
  traxlab::optimize traxlab::preview traxlab::render traxlab::run traxlab::studio)
set_target_properties(traxlab PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS traxlab EXPORT traxlab_libraries)

add_subdirectory(help)
