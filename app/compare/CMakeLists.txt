traxlab_library(compare
  SOURCES compare_command.cc comparison.cc comparison_page.cc comparison_text.cc grading.cc
          picture_error.cc profile_changes.cc sweep_points.cc
  PUBLIC traxlab::workload
  PRIVATE traxlab::page traxlab::profile)
