add_library(traxlab_plain_chip STATIC plain_chip.cc plain_plug_ins.cc plain_tm.cc random_launch.cc)
target_link_libraries(traxlab_plain_chip PUBLIC traxlab::sim)

traxlab_test(engine
  SOURCES agreement_test.cc crew_test.cc launch_test.cc plug_in_test.cc small_launch.cc timing_test.cc
  LIBRARIES traxlab_plain_chip)
