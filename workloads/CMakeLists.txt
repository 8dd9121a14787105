add_subdirectory(frame)
add_subdirectory(scene)
add_subdirectory(baking)
add_subdirectory(shading)
add_subdirectory(tracer)

install(DIRECTORY programs examples starter DESTINATION ${CMAKE_INSTALL_DATADIR}/traxlab/workloads)
# The rest of what `traxlab examples` copies.
install(DIRECTORY ../examples/studies DESTINATION ${CMAKE_INSTALL_DATADIR}/traxlab/examples)
install(DIRECTORY ../docs/labs DESTINATION ${CMAKE_INSTALL_DATADIR}/traxlab/docs)
