traxlab_library(profile
  SOURCES function_name.cc layer_profile.cc material_text.cc profile_export.cc profile_text.cc source_files.cc source_profile.cc
  PUBLIC traxlab::workload
  PRIVATE traxlab::isa)
