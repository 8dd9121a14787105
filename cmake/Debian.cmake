# The packages traxlab and libtraxlab-dev, which scripts/package has CPack make.

# packages_under(VARIABLE WORD) lists the section of packages.txt whose heading starts with WORD.
function(packages_under variable word)
  file(READ ${PROJECT_SOURCE_DIR}/packages.txt text)
  string(REGEX MATCH "\n# ${word}[^\n]*\n(([a-z][^\n]*\n)+)" section "${text}")
  string(STRIP "${CMAKE_MATCH_1}" packages)
  string(REPLACE "\n" ", " packages "${packages}")
  set(${variable} "${packages}" PARENT_SCOPE)
endfunction()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS packages.txt)

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "The traxlab maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "cycle-level simulator of the TRaX ray-tracing processor")
set(CPACK_STRIP_FILES ON)
# Whatever the packager's umask.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)

set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME traxlab)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION science)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SHLIBDEPS ON)
packages_under(CPACK_DEBIAN_RUNTIME_PACKAGE_DEPENDS Running)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SUGGESTS "gdb-multiarch, slurm-client, www-browser")
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION [[
traxlab compiles a C++ ray tracer, runs it on the chip that you describe, and
gives the picture, where every thread-cycle went, and what the chip costs. It
also searches for better chips, and compiles MDL materials, shading graphs and
distance fields to run on them.]])

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libtraxlab-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
packages_under(libraries Libraries)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "traxlab (= ${PROJECT_VERSION}), pkg-config, ${libraries}")
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION [[
The static libraries, headers and CMake package, for a program that embeds the
chip or the material compiler.]])

include(CPack)
