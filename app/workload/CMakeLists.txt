traxlab_library(workload
  SOURCES code_options.cc diagnostics.cc inspect_options.cc material_costs.cc material_scene.cc
          missing_textures.cc program_source.cc progress.cc record_inputs.cc run_options.cc
          shading_options.cc simtrax_flags.cc simulate.cc workload.cc
  PUBLIC traxlab::record traxlab::scene traxlab::tracer)
