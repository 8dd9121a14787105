traxlab_library(material_commands
  SOURCES ball.cc check_command.cc
          compile_command.cc manifest.cc render_command.cc
          inspect_command.cc inspection.cc graph_source.cc material_source.cc model_source.cc
          cost_command.cc gallery_command.cc material_list.cc maps_command.cc
          forms/bake_command.cc forms/compare_command.cc forms/distill_command.cc
          forms/form_options.cc forms/form_report.cc forms/forms.cc forms/forms_views.cc
          forms/saving.cc
          material_command.cc
  PUBLIC traxlab::workload traxlab::backend traxlab::baking traxlab::graph_commands traxlab::material
         traxlab::tracer
  PRIVATE traxlab::compare traxlab::page traxlab::run PkgConfig::stb)
