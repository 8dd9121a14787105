add_subdirectory(frame)
add_subdirectory(scene)
add_subdirectory(baking)
add_subdirectory(shading)
add_subdirectory(tracer)

install(DIRECTORY programs examples starter DESTINATION ${CMAKE_INSTALL_DATADIR}/traxlab/workloads)
