# traxlab_library(NAME SOURCES ... [PUBLIC ...] [PRIVATE ...]) makes the library traxlab::NAME.
# Headers are included by their path from the project's root.
function(traxlab_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(traxlab_${name} STATIC ${arg_SOURCES})
  add_library(traxlab::${name} ALIAS traxlab_${name})
  target_compile_features(traxlab_${name} PUBLIC cxx_std_20)
  target_include_directories(traxlab_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(traxlab_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  string(REGEX MATCH "^[^/]*" folder "${folder}")
  if(folder IN_LIST TRAXLAB_LIBRARY_FOLDERS)
    traxlab_export(${name})
  endif()
endfunction()

# traxlab_export(NAME) puts the library traxlab_NAME in the installed package, as traxlab::NAME.
function(traxlab_export name)
  set_target_properties(traxlab_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS traxlab_${name} EXPORT traxlab_libraries
          ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/traxlab COMPONENT development
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/traxlab)
endfunction()

# traxlab_test(NAME SOURCES ... LIBRARIES ...) makes the GoogleTest program NAME_test.
# CTest runs each test in a process of its own, which SystemC's global kernel needs.
function(traxlab_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_test ${arg_SOURCES} $<TARGET_OBJECTS:traxlab_test_main>)
  target_link_libraries(${name}_test PRIVATE traxlab_test_support ${arg_LIBRARIES})
  target_compile_options(${name}_test PRIVATE -O0) # builds three times as fast
  gtest_discover_tests(${name}_test TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
                       PROPERTIES TIMEOUT 600)
endfunction()

# traxlab_python_test(NAME MODULE ARGUMENT...) runs a Python module of tests/ as a test.
function(traxlab_python_test name)
  add_test(NAME ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND Python3::Interpreter -B -m ${ARGN})
  set_tests_properties(${name} PROPERTIES
                       TIMEOUT 600 ENVIRONMENT TRAXLAB_CACHE=${PROJECT_BINARY_DIR}/test-cache)
endfunction()
