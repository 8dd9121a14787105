traxlab_test(inspect
  SOURCES advice_test.cc compare_test.cc profile_test.cc report_test.cc trace_test.cc
          units_test.cc
  LIBRARIES traxlab::compare traxlab::profile traxlab_test_browser
            traxlab_test_command)
