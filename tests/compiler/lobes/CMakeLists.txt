add_library(traxlab_test_statistics STATIC chi_square.cc scatterer.cc statistics.cc)
target_link_libraries(traxlab_test_statistics PUBLIC traxlab::backend traxlab_test_support)
target_compile_options(traxlab_test_statistics PRIVATE -O3) # tests spend their time here

traxlab_test(lobes
  SOURCES elemental_test.cc glossy_test.cc measured_test.cc statistics_test.cc
  LIBRARIES traxlab_test_statistics traxlab::mdl)

add_executable(make_lobe_tables make_tables.cc)
target_link_libraries(make_lobe_tables PRIVATE traxlab_test_statistics traxlab::mdl)
target_compile_options(make_lobe_tables PRIVATE -O3)
