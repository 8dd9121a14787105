traxlab_library(report
  SOURCES picture_data.cc profile_data.cc report.cc
  PUBLIC traxlab::profile traxlab::trace
  PRIVATE traxlab::page)
