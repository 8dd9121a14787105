# npm works on a copy of this folder, so that nothing fetched or built lies among the sources.
find_program(TRAXLAB_NODE node REQUIRED)
find_program(TRAXLAB_NPM npm REQUIRED)
set(source ${CMAKE_CURRENT_SOURCE_DIR})
set(copy ${CMAKE_CURRENT_BINARY_DIR}/package)
set(page ${PROJECT_BINARY_DIR}/studio-page)
file(MAKE_DIRECTORY ${copy})

set(manifests ${source}/package.json ${source}/package-lock.json ${source}/.npmrc)
set(settings ${source}/build.mjs ${source}/eslint.config.mjs ${source}/tsconfig.json
             ${source}/.gitignore)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/* tests/*)

add_custom_command(OUTPUT ${copy}/node_modules/.package-lock.json
  COMMAND ${CMAKE_COMMAND} -E copy ${manifests} .
  COMMAND ${TRAXLAB_NPM} ci --prefer-offline --loglevel=error
  DEPENDS ${manifests}
  WORKING_DIRECTORY ${copy}
  COMMENT "Fetching the packages of the studio's page"
  VERBATIM)

add_custom_command(OUTPUT ${page}/studio.js
  COMMAND ${CMAKE_COMMAND} -E rm -rf src tests drivers
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${source}/src src
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${source}/tests tests
  COMMAND ${CMAKE_COMMAND} -E copy ${settings} .
  COMMAND ${TRAXLAB_NODE} build.mjs ${page}
  DEPENDS ${copy}/node_modules/.package-lock.json ${settings} ${sources}
  WORKING_DIRECTORY ${copy}
  COMMENT "Bundling the studio's page"
  VERBATIM)
add_custom_target(studio_page ALL DEPENDS ${page}/studio.js)

add_custom_target(studio_page_lint
  COMMAND ${TRAXLAB_NPM} run --silent lint
  WORKING_DIRECTORY ${copy}
  VERBATIM)
add_dependencies(studio_page_lint studio_page)

install(DIRECTORY ${page} DESTINATION ${CMAKE_INSTALL_DATADIR}/traxlab)

foreach(driver screenshots smoothness)
  add_custom_target(studio_${driver}
    COMMAND ${TRAXLAB_NODE} drivers/${driver}.js $<TARGET_FILE:traxlab> ${PROJECT_SOURCE_DIR}
    WORKING_DIRECTORY ${copy}
    USES_TERMINAL VERBATIM)
  add_dependencies(studio_${driver} studio_page traxlab)
endforeach()

if(TRAXLAB_TESTS)
  foreach(suite attributes building files graph)
    add_test(NAME studio_page.${suite} WORKING_DIRECTORY ${copy}
             COMMAND ${TRAXLAB_NODE} --enable-source-maps drivers/${suite}.test.js
                     $<TARGET_FILE:traxlab> ${PROJECT_SOURCE_DIR})
    set_tests_properties(studio_page.${suite} PROPERTIES
                         TIMEOUT 900 ENVIRONMENT TRAXLAB_CACHE=${PROJECT_BINARY_DIR}/test-cache)
  endforeach()
endif()
