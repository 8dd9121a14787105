# Language, warnings, sanitizers and install folders, for every target.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Assertions stay on: a broken invariant must never become a published number.
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

# Results must not depend on whether the host has fused multiply-add.
add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off -fno-math-errno)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  # It suspects every look-up that returns a reference and is given a temporary key.
  add_compile_options(-Wno-dangling-reference)
endif()
if(TRAXLAB_WERROR)
  add_compile_options(-Werror)
endif()
if(TRAXLAB_SANITIZE)
  add_compile_options(-fsanitize=${TRAXLAB_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${TRAXLAB_SANITIZE})
endif()

include(GNUInstallDirs)
set(TRAXLAB_DATADIR ${CMAKE_INSTALL_DATADIR}/traxlab)
# The other component is `development`, for programs that link the libraries of these folders.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME runtime)
set(TRAXLAB_LIBRARY_FOLDERS support isa compiler sim workloads)
