traxlab_test(app
  SOURCES gdb_test.cc help_test.cc mistakes_test.cc new_test.cc run_test.cc simtrax_faults_test.cc
          usage_test.cc views_test.cc
  LIBRARIES traxlab::workload traxlab_test_command)
