if(TRAXLAB_SANITIZE)
  set(flags -DCMAKE_CXX_FLAGS=-fsanitize=${TRAXLAB_SANITIZE})
endif()
add_test(NAME install.ServesAUserAndAnOutsideProject
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh ${PROJECT_BINARY_DIR} -G ${CMAKE_GENERATOR}
          -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} ${flags})
set_tests_properties(install.ServesAUserAndAnOutsideProject PROPERTIES
                     TIMEOUT 600 ENVIRONMENT TRAXLAB_CACHE=${PROJECT_BINARY_DIR}/test-cache)
