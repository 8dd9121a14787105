// The planner's passes that compute each pixel from textures.
#include <fmt/core.h>

#include "workloads/frame/planner.hpp"

namespace traxlab::frame {
namespace {

constexpr double kLongestSide = 65'536;

/// The factor by which an effect changes the size of its step.
double resizing_of(const Attributes& effect) {
  for (const graph::Attribute& attribute : effect.node().attributes) {
    const ir::Variable* const declared = attribute.declaration;
    if (declared == nullptr || attribute.type != ir::float_type() ||
        ir::find_annotation(declared->annotations, "::traxlab::frame_types::resizes") == nullptr) {
      continue;
    }
    if (effect.number(attribute.name) <= 0) effect.refuse(attribute.name, "must be above 0");
    return effect.number(attribute.name);
  }
  return 1;
}

}  // namespace

Target Planner::sized_target(const Attributes& pass, double factor) const {
  const auto [width, height] = pass.pair("size");
  if (std::min(width, height) < 0) pass.refuse("size", "cannot be negative");
  const double scale = pass.number("scale");
  if (scale <= 0) pass.refuse("scale", "must be above 0");
  const auto side = [&](int given, std::uint32_t of_screen) {
    const double pixels = std::round((given != 0 ? given : of_screen) * scale * factor);
    if (pixels > kLongestSide) {
      pass.refuse("size", fmt::format("comes to {:.0f} pixels on a side; the most is {}", pixels,
                                      kLongestSide));
    }
    return static_cast<std::uint32_t>(std::max(pixels, 1.0));
  };
  return {pass.node().name, side(width, options_.width), side(height, options_.height), 1,
          static_cast<pass_format::Format>(pass.whole("format"))};
}

void Planner::add_pixels(const graph::Node* node, const Target& target, OpenCall kernel) {
  add({.name = target.name,
       .type = node != nullptr ? node->type_name : "processor",
       .node = node,
       .target = target,
       .kernel = close(std::move(kernel))});
}

void Planner::add_screen(const Attributes& screen) {
  const graph::Node& node = screen.node();
  add_pixels(&node, {node.name, options_.width, options_.height},
             kernels_.of_pass("resampled", node, time_));
}

void Planner::add_blit(const Attributes& blit) {
  add_pixels(&blit.node(), sized_target(blit), kernels_.of_pass("blit_pixel", blit.node(), time_));
}

void Planner::add_cube_cross(const Attributes& cross) {
  add_pixels(&cross.node(), sized_target(cross),
             kernels_.of_pass("cross_pixel", cross.node(), time_));
}

void Planner::add_processor(const Attributes& processor) {
  const graph::Node& node = processor.node();
  add_pixels(&node, sized_target(processor),
             kernels_.of_port(node.port("shader"), KernelMaker::Role::kPixels, time_));
}

void Planner::add_sh_capture(const Attributes& capture) {
  const graph::Node& node = capture.node();
  add_pixels(&node, {node.name, pass_format::kHarmonics, 1},
             kernels_.of_pass("cube_sample", node, time_));
  plan_.passes.back().record.kind = pass_format::Kind::kHarmonics;
}

/// Without their kernels. Steps take turns at two storages, but for one that may have to be kept.
std::vector<Pass> Planner::steps_of(const Attributes& stack,
                                    const std::vector<graph::Port>& effects) const {
  const std::string& name = stack.node().name;
  std::vector<Pass> steps;
  std::map<const graph::Node*, int> uses;
  double factor = 1;
  for (const graph::Port& effect : effects) {
    const graph::Node& node = *effect.node;
    Target target = sized_target(stack, factor *= resizing_of({graph_, node, time_}));
    if (&effect != &effects.back()) {
      target.name = fmt::format("{}[{} {}]", name, node.name, ++uses[&node]);
      if (node.states.keys.empty()) target.storage = fmt::format("(step {})", steps.size() % 2);
    }
    steps.push_back({.name = fmt::format("{}[{}]", name, steps.size() + 1),
                     .type = node.type_name,
                     .node = &node,
                     .target = target});
  }
  return steps;
}

/// A stack reads a pass where it lies. Anything else, such as a file, is first copied.
std::string Planner::first_source(const Attributes& stack) {
  OpenCall copy = kernels_.of_pass("resampled", stack.node(), time_);
  if (copy.call.arguments.size() == 1 && copy.uses.size() == 1 && !copy.uses.front().previous) {
    return target_of(copy.uses.front());
  }
  Target target = sized_target(stack);
  target.name += "[0]";
  add_pixels(&stack.node(), target, std::move(copy));
  return target.name;
}

void Planner::add_post_stack(const Attributes& stack) {
  const graph::Node& node = stack.node();
  std::vector<graph::Port> effects = stack.links("effects");
  if (&node == output_.node && last_step_ != 0) {
    if (last_step_ > effects.size()) {
      stack.refuse("effects",
                   fmt::format("has {} steps, so there is no {}", effects.size(), options_.show));
    }
    effects.resize(last_step_);
  }
  if (effects.empty()) {
    return add_pixels(&node, sized_target(stack), kernels_.of_pass("resampled", node, time_));
  }
  std::vector<Pass> steps = steps_of(stack, effects);
  // Nothing before a step that keeps its picture is needed.
  std::size_t first = steps.size();
  while (first > 0 && !is_held(*steps[first - 1].node, steps[first - 1].target.name)) --first;
  std::string before = first == 0 ? first_source(stack) : steps[first - 1].target.name;
  // All that the steps read comes first, since another stack would use the same storages.
  for (std::size_t i = first; i < steps.size(); ++i) {
    steps[i].kernel =
        close(kernels_.of_port(effects[i], KernelMaker::Role::kEffect, time_), before);
    before = steps[i].target.name;
  }
  for (std::size_t i = first; i < steps.size(); ++i) add(std::move(steps[i]));
}

}  // namespace traxlab::frame
