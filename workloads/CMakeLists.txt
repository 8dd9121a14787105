add_subdirectory(scene)
add_subdirectory(shading)

install(DIRECTORY programs examples starter DESTINATION ${CMAKE_INSTALL_DATADIR}/traxlab/workloads)
