// The planner's fields, and its passes over points.
#include <fmt/core.h>

#include <cmath>

#include "workloads/frame/planner.hpp"

namespace traxlab::frame {
namespace {

constexpr float kEndless = 1e15F;  // field.mdl's FAR

/// Where the solid can be; everywhere, unless the host can tell.
void set_box(const OpenCall& extent, pass_format::Field& record) {
  const std::optional<ir::Value> box =
      extent.uses.empty()
          ? material::evaluate(extent.call.kernel->code.root(), extent.call.arguments)
          : std::nullopt;
  const auto side = [&](int which, float outward) -> pass_format::Triple {
    const auto along = [&](int axis) {
      if (!box) return outward * kEndless;
      // A hit may be as far out as min_distance, and a ray must not start that near.
      const float place = (*box)[which][axis].as_float();
      const float margin = 2 * record.min_distance * (*box)[2].as_float() + 1e-6F * std::abs(place);
      return std::isfinite(place + margin) ? place + outward * margin : outward * kEndless;
    };
    return {along(0), along(1), along(2)};
  };
  record.low = side(0, -1);
  record.high = side(1, 1);
}

Pass points_pass(const graph::Node& node, std::uint32_t count) {
  Pass pass = {
      .name = node.name, .type = node.type_name, .node = &node, .target = {node.name, count, 2}};
  pass.record.kind = pass_format::Kind::kPoints;
  pass.record.points.steps = 1;
  return pass;
}

}  // namespace

DrawnField Planner::drawn_field(const graph::Node& node) {
  const Attributes object(graph_, node, time_);
  DrawnField field = {.node = &node, .to_world = objects_.to_world(node, time_)};
  pass_format::Field& record = field.record;
  record.max_steps = object.whole("max_steps");
  record.min_distance = object.number("min_distance");
  record.max_distance = object.number("max_distance");
  record.normal_distance = object.number("normal_distance");
  record.occlusion = object.number("ambient_occlusion");
  record.occlusion_distance = object.number("ao_distance");
  record.fade = object.number("dist_to_color");
  record.texture_scale = object.number("texture_scale");
  record.mapping = static_cast<pass_format::FieldMapping>(object.whole("uv_mapping"));
  object.number("step_size");  // refuses one out of range
  set_box(kernels_.of_field("field_extent", node, object.time()), record);
  field.step = close(kernels_.of_field("field_step", node, object.time()));
  return field;
}

const Target* Planner::points_of(const Attributes& reader) {
  const graph::Node* const node = reader.link("points");
  if (node == nullptr) {
    if (reader.node().find("points")->source.kind != graph::Source::Kind::kValue) return nullptr;
    reader.refuse("points", "must be connected to a set of points, such as `particles`");
  }
  if (reader.links("points").front().previous) reader.refuse("points", "cannot be read @previous");
  const std::string name = target_of({node});
  if (!point_sets_.contains(node)) {
    reader.refuse("points", fmt::format("is '{}', which is no set of points", node->name));
  }
  return &rendered_.at(name);
}

void Planner::add_points(Pass pass) {
  pass.kernel = close(kernels_.of_field(pass.node->function->name, *pass.node, time_));
  point_sets_.insert(pass.node);
  add(std::move(pass));
}

void Planner::add_particles(const Attributes& particles) {
  constexpr int kMostSteps = 1'000'000;
  const graph::Node& node = particles.node();
  Pass pass = points_pass(node, particles.whole("count"));
  pass_format::Points& points = pass.record.points;
  const double steps_a_second = double{options_.fps} * particles.whole("steps");
  points.seconds = static_cast<float>(1 / steps_a_second);
  const auto before = rendered_.find(node.name);
  if (before != rendered_.end() && before->second.width == pass.target.width) {
    points.steps = particles.whole("steps");
    pass.points = node.name;
  } else {
    const double steps = std::round(particles.number("warm_up") * steps_a_second);
    if (steps > kMostSteps) {
      particles.refuse("warm_up", fmt::format("comes to over {} steps", kMostSteps));
    }
    points.steps = 1 + static_cast<int>(steps);
  }
  plan_.remembers = true;
  add_points(std::move(pass));
}

void Planner::add_point_grid(const Attributes& grid) {
  add_points(points_pass(grid.node(), grid.whole("count")));
}

/// With its source blocking, it has one point of no size.
void Planner::add_changed_points(const Attributes& change) {
  const Target* const source = points_of(change);
  Pass pass = points_pass(change.node(), source != nullptr ? source->width : 1);
  if (source != nullptr) pass.points = source->name;
  add_points(std::move(pass));
}

}  // namespace traxlab::frame
