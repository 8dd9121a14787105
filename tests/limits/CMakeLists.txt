# A sanitizer needs terabytes of address space.
if(NOT TRAXLAB_SANITIZE)
  traxlab_python_test(limits.EachIsRefusedAsThePageSays tests.limits $<TARGET_FILE:traxlab>)
endif()
