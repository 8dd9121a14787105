#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "workloads/scene/layout.hpp"

namespace traxlab::frame {

/// Each number that is 0 or absent is left to the graph.
struct Options {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  /// Of every camera and cube map.
  std::uint32_t samples = 0;
  std::optional<std::uint32_t> bounces = {};
  /// What the picture shows in place of the graph's output: a pass, a stack's step such as
  /// "post[3]", or any node or attribute.
  std::string show = {};
  std::uint32_t first_frame = 0;
  std::uint32_t frames = 0;
  float fps = 0;
  /// For an editor. Attributes at their defaults are arguments too, so giving one compiles nothing.
  /// The code is slower, its noise may differ, and a profile of it cannot be trusted.
  bool is_draft = false;
  /// Only the form of the BVH and its triangles, and the epsilon, count.
  scene::LayoutOptions layout = {};
};

}  // namespace traxlab::frame
