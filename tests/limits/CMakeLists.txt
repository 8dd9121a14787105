# A sanitizer needs terabytes of address space.
if(NOT TRAXLAB_SANITIZE)
  traxlab_python_test(limits.EachIsRefusedAsThePageSays tests.limits $<TARGET_FILE:traxlab>)
endif()

add_executable(api_bench ../bench/api.cc)
target_link_libraries(api_bench PRIVATE traxlab::backend traxlab::graph traxlab::scene traxlab::sim)
