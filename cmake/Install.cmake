# What `cmake --install` adds to the command and to each folder's own data: the manual, and the
# libraries' headers and CMake package.

install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

# Debian's name for the licence. Each package has its own copy.
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/libtraxlab-dev RENAME copyright
        COMPONENT development)
if(TRAXLAB_STUDIO_PAGE) # it bundles libraries
  install(CODE "set(copyright [[${CMAKE_INSTALL_DOCDIR}/copyright]])
                file(READ [[${PROJECT_BINARY_DIR}/studio-page/licences.txt]] notices)")
  install(CODE [[
    cmake_path(ABSOLUTE_PATH copyright BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
    file(APPEND "$ENV{DESTDIR}${copyright}" "\nThe studio's page includes these libraries.\n\n${notices}")
  ]])
endif()

install(DIRECTORY ${TRAXLAB_LIBRARY_FOLDERS} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/traxlab
        COMPONENT development
        FILES_MATCHING PATTERN *.hpp PATTERN *.h PATTERN *.def
        REGEX "/(compiler/library|compiler/distill/rules|workloads/(examples|starter))$" EXCLUDE)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/traxlab)
configure_package_config_file(cmake/traxlabConfig.cmake.in traxlabConfig.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS TRAXLAB_DATADIR)
write_basic_package_version_file(traxlabConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT traxlab_libraries NAMESPACE traxlab:: FILE traxlabTargets.cmake
        DESTINATION ${package_folder} COMPONENT development)
install(FILES ${PROJECT_BINARY_DIR}/traxlabConfig.cmake
              ${PROJECT_BINARY_DIR}/traxlabConfigVersion.cmake
              cmake/DataLocation.cmake cmake/Dependencies.cmake
        DESTINATION ${package_folder} COMPONENT development)
