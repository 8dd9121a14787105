traxlab_library(frame
  SOURCES attributes.cc field_passes.cc geometry.cc lane_code.cc
          kernels.cc launch_writer.cc linker.cc native_render.cc
          objects.cc pixel_passes.cc planner.cc renderer.cc shapes.cc targets.cc traced_passes.cc
          transform.cc
  PUBLIC traxlab::graph traxlab::scene traxlab::toolchain traxlab::tracer
  PRIVATE traxlab::shading)
