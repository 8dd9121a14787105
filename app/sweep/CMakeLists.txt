traxlab_library(sweep
  SOURCES axis.cc columns.cc folder.cc job.cc job_cache.cc point_result.cc results.cc results_csv.cc
          results_json.cc runner.cc slurm.cc study.cc study_file.cc study_options.cc sweep_page.cc
          sweep_command.cc
  PUBLIC traxlab::workload
  PRIVATE Boost::program_options traxlab::inspect traxlab::page traxlab::yaml)
