#include "app/studio/preview/stand_in.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "compiler/graph/fields.hpp"
#include "workloads/frame/planner.hpp"

namespace traxlab::studio {
namespace {

using scene::Vec3;

constexpr float kUsualRadius = 1.25F;
constexpr const char* kClay = "shader: {type: blinn_shader}";

struct Bounds {
  Vec3 centre = {};
  float radius = kUsualRadius;
};

bool is_of(const ir::Type& type, std::string_view name) {
  return type.qualified_name() == fmt::format("::traxlab::{}", name);
}

Vec3 vector_of(const ir::Value& value) {
  return {value[0].as_float(), value[1].as_float(), value[2].as_float()};
}

/// Along an axis on which the field has no end, it is taken to be of the usual size.
Bounds field_bounds(const graph::Graph& graph, graph::Port field, double time) {
  constexpr float kEndless = 1e6F;
  const std::vector<ir::Field>& members = field.type()->fields;
  field.members.push_back(
      static_cast<int>(std::ranges::find(members, "extent", &ir::Field::name) - members.begin()));
  try {
    const ir::Value extent = graph.value(field, time);
    const auto side = [&](int which, float usual) {
      const auto ended = [&](float place) { return std::abs(place) < kEndless ? place : usual; };
      const Vec3 corner = vector_of(extent[which]);
      return Vec3{ended(corner.x), ended(corner.y), ended(corner.z)};
    };
    const Vec3 low = side(0, -kUsualRadius), high = side(1, kUsualRadius);
    return {(low + high) * 0.5F, largest(abs(high - low)) / 2};
  } catch (const InputError&) {
    return {};  // it depends on the position or on a pass
  }
}

Bounds object_bounds(const graph::Graph& graph, const graph::Node& node, double time) {
  mdl::Loader unused;
  frame::KernelMaker kernels(graph, unused, false);
  frame::Objects objects(graph, unused, kernels);
  Bounds own = {{}, 1};
  if (frame::is_hosted(node, "raymarch_field")) {
    own = field_bounds(graph, node.port("field"), time);
  } else if (node.find("model") != nullptr &&
             !frame::Attributes(graph, node, time).text("model").empty()) {
    scene::Box box;
    for (const Vec3 point : objects.place(node, time).mesh->positions) box = box.with(point);
    own = {box.centre(), largest(box.size()) / 2};
  }
  const frame::Transform to_world = objects.to_world(node, time);
  const float scale = std::max({length(to_world.x), length(to_world.y), length(to_world.z)});
  return {to_world.point(own.centre), own.radius * scale};
}

/// In coarse steps, so that the camera does not undo a change of size or place.
Bounds steadied(const Bounds& bounds) {
  const float octaves = std::ceil(std::log2(std::max(bounds.radius, 1e-4F) / kUsualRadius));
  const float radius = kUsualRadius * std::exp2(std::max(octaves, octaves < -2 ? octaves : 0));
  const auto snapped = [&](float place) { return std::round(place / radius) * radius + 0.F; };
  return {{snapped(bounds.centre.x), snapped(bounds.centre.y), snapped(bounds.centre.z)}, radius};
}

std::string list_of(Vec3 point) {
  return fmt::format("[{:.5g}, {:.5g}, {:.5g}]", point.x, point.y, point.z);
}

Vec3 direction_at(double yaw, double pitch) {
  constexpr double kRadians = std::numbers::pi / 180;
  const double across = std::cos(pitch * kRadians);
  return {static_cast<float>(std::sin(yaw * kRadians) * across),
          static_cast<float>(std::sin(pitch * kRadians)),
          static_cast<float>(std::cos(yaw * kRadians) * across)};
}

class StandInMaker {
 public:
  StandInMaker(const graph::Graph& graph, const PreviewView& view) : graph_(graph), view_(view) {}

  StandIn make(const std::string& path) && {
    const graph::Port port = graph_.port(path);
    const std::string shown = ir::quote('$' + path);
    if (port.type()->is_material()) return film({object("ball", "material: " + shown)}, {});
    if (is_of(*port.type(), "lighting::Light")) {
      lights_ = shown;
      return film({object("ball", fmt::format("translate: [0, 1, 0], {}", kClay)),
                   object("floor", fmt::format("shape: plane, scale: 8, {}", kClay))},
                  {{0, 0.5F, 0}, 2 * kUsualRadius});
    }
    if (graph::is_field(port.type())) {
      return film({add("solid", fmt::format("raymarch_field, field: {}, {}", shown, kClay))},
                  field_bounds(graph_, port, view_.time));
    }
    std::vector<const graph::Node*> nodes;
    collect_objects(port, nodes);
    return film_objects(nodes, is_of(*port.type(), "frame_types::Layer") ? shown : "");
  }

 private:
  /// Gives a connection to it.
  std::string add(const std::string& role, const std::string& type_and_attributes) {
    std::string name = "preview_" + role;
    while (graph_.find(name) != nullptr) name += '_';
    made_.settings.push_back(fmt::format("+{}={{type: {}}}", name, type_and_attributes));
    return '$' + name;
  }

  std::string object(const std::string& role, const std::string& attributes) {
    return add(role, "object, " + attributes);
  }

  /// Those of a layer, those that a group carries, or the one itself.
  void collect_objects(const graph::Port& port, std::vector<const graph::Node*>& nodes) {
    for (const graph::Port& link : graph_.links(port, view_.time)) {
      const graph::Node& node = *link.node;
      if (!seen_.insert(&node).second) continue;
      if (frame::is_hosted(node, "render_layer")) {
        for (const char* list : {"objects", "layers"}) collect_objects(node.port(list), nodes);
      } else if (frame::is_hosted(node, "group")) {
        for (const graph::Node* child : graph_.nodes()) {
          if (child->kind != graph::Node::Kind::kHost || child->find("parent") == nullptr) continue;
          const bool is_carried =
              frame::Attributes(graph_, *child, view_.time).link("parent") == &node;
          if (is_carried) collect_objects(child->output(), nodes);
        }
      } else if (node.kind == graph::Node::Kind::kHost) {
        nodes.push_back(&node);
      }
    }
  }

  StandIn film_objects(const std::vector<const graph::Node*>& nodes, const std::string& layer) {
    scene::Box box;
    std::vector<std::string> objects;
    for (const graph::Node* node : nodes) {
      const auto [centre, radius] = object_bounds(graph_, *node, view_.time);
      const Vec3 reach = {radius, radius, radius};
      box = box.with(centre - reach).with(centre + reach);
      objects.push_back(ir::quote('$' + node->name));
    }
    const Bounds bounds = nodes.empty() ? Bounds() : Bounds{box.centre(), largest(box.size()) / 2};
    return layer.empty() ? film(objects, bounds) : film_layer(layer, bounds);
  }

  StandIn film(const std::vector<std::string>& objects, const Bounds& bounds) {
    return film_layer(
        fmt::format("{{type: render_layer, objects: [{}]}}", fmt::join(objects, ", ")), bounds);
  }

  StandIn film_layer(const std::string& layer, const Bounds& bounds) {
    constexpr double kRadiiAway = 4.4;
    if (lights_.empty()) {
      lights_ = fmt::format(
          "{{type: directional_light, intensity: 2.2, toward: {}}}, "
          "{{type: ambient_light, tint: [0.7, 0.8, 1], intensity: 0.5}}",
          list_of(direction_at(view_.yaw - 40, 45)));
    }
    const auto [centre, radius] = steadied(bounds);
    const auto away = static_cast<float>(radius * kRadiiAway / view_.zoom);
    made_.camera =
        add("eye", fmt::format("camera, position: {}, target: {}, angle: 35, samples: 8, "
                               "background: [0.012, 0.014, 0.02], layer: {}, lights: [{}]",
                               list_of(centre + direction_at(view_.yaw, view_.pitch) * away),
                               list_of(centre), layer, lights_))
            .substr(1);
    return std::move(made_);
  }

  const graph::Graph& graph_;
  const PreviewView& view_;
  std::string lights_;
  std::set<const graph::Node*> seen_;
  StandIn made_;
};

}  // namespace

StandIn stand_in_for(const graph::Graph& graph, const std::string& path, const PreviewView& view) {
  return StandInMaker(graph, view).make(path);
}

bool needs_stand_in(const ir::Type& type) {
  return graph::is_field(&type) || is_of(type, "lighting::Light") ||
         is_of(type, "frame_types::Object") || is_of(type, "frame_types::Layer");
}

}  // namespace traxlab::studio
