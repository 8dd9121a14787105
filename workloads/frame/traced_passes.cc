// The planner's passes that trace rays.
#include <bit>
#include <numbers>
#include <set>

#include "workloads/frame/planner.hpp"

namespace traxlab::frame {
namespace {

using pass_format::Lens;

constexpr int kLargestMap = 16'384;

pass_format::Triple as_triple(Vec3 a) { return {a.x, a.y, a.z}; }

struct Projection {
  Lens lens;
  Transform axes;
  float extent = 1;  ///< half the height: at distance 1, unless it is orthographic

  explicit Projection(const Attributes& pass)
      : lens(static_cast<Lens>(pass.whole("lens"))),
        axes(Transform::aimed(pass.vector("position"), pass.vector("target"), pass.vector("up"))) {
    if (lens == Lens::kPerspective) {
      extent = static_cast<float>(std::tan(pass.number("angle") * std::numbers::pi / 360));
    } else if (lens == Lens::kOrthographic) {
      extent = pass.number("height") / 2;
      if (extent <= 0) pass.refuse("height", "must be above 0");
    }
  }

  pass_format::View view(const Target& target) const {
    const float shape = static_cast<float>(target.width) / static_cast<float>(target.height);
    return {lens,
            as_triple(axes.origin),
            as_triple(axes.x * (lens == Lens::kAllAround ? 1 : extent * shape)),
            as_triple(axes.y * extent),
            as_triple(axes.z),
            0};
  }
};

/// A pass with a square target, whose side is the attribute `size`.
Pass square_pass(const Attributes& attributes) {
  const graph::Node& node = attributes.node();
  const int size = attributes.whole("size");
  if (size < 1 || size > kLargestMap) {
    attributes.refuse("size", "must be from 1 to " + std::to_string(kLargestMap));
  }
  const auto side = static_cast<std::uint32_t>(size);
  return {
      .name = node.name, .type = node.type_name, .node = &node, .target = {node.name, side, side}};
}

KernelCall if_clear(const KernelCall& look) { return look.may_be_clear() ? look : KernelCall{}; }

/// Whether the node, or anything that it reads, draws with lights or is a shadow map.
bool involves_lights(const graph::Node& start) {
  std::set<const graph::Node*> seen = {&start};
  for (std::vector<const graph::Node*> waiting = {&start}; !waiting.empty();) {
    const graph::Node& node = *waiting.back();
    waiting.pop_back();
    if (is_hosted(node, "camera") || is_hosted(node, "cube_map") || is_hosted(node, "shadow_map")) {
      return true;
    }
    for (const graph::Node* read : graph::nodes_read_by(node)) {
      if (seen.insert(read).second) waiting.push_back(read);
    }
  }
  return false;
}

bool may_need_the_map(const HostUse& use) {
  return !use.previous && use.node->type->name != "Object" && involves_lights(*use.node);
}

}  // namespace

void Planner::add_camera(const Attributes& camera) {
  const graph::Node& node = camera.node();
  Pass pass = {
      .name = node.name, .type = node.type_name, .node = &node, .target = sized_target(camera)};
  pass.record.view = Projection(camera).view(pass.target);
  pass.record.fog_density = camera.number("fog_density");
  pass.record.fog = as_triple(camera.vector("fog"));
  add_lit(std::move(pass), camera);
}

void Planner::add_cube_map(const Attributes& cube) {
  Pass pass = square_pass(cube);
  pass.target.faces = 6;
  pass.target.format = static_cast<pass_format::Format>(cube.whole("format"));
  pass.record.view.lens = Lens::kCube;
  pass.record.view.position = as_triple(cube.vector("position"));
  add_lit(std::move(pass), cube);
}

void Planner::add_shape(const graph::Node& object, Drawing& drawing) {
  if (is_hosted(object, "raymarch_field")) return drawing.fields.push_back(drawn_field(object));
  const Attributes attributes(graph_, object, time_);
  Placement placement = objects_.place(object, time_);
  if (const Target* const points = points_of(attributes)) {
    placement.points = points->name;
    placement.copies = points->width;
  } else if (attributes.is_given("points")) {
    placement.places = {{0, 0, 0, 0}};  // they are blocking
  }
  drawing.placements.push_back(std::move(placement));
}

OpenCall Planner::open_look(const graph::Port& look) {
  using Role = KernelMaker::Role;
  return kernels_.of_port(look, look.type()->is_material() ? Role::kUnchanged : Role::kShader,
                          time_);
}

/// For the shape that was added last.
void Planner::add_look(const Objects::Member& member, Drawing& drawing) {
  const KernelCall given = member.look ? close(open_look(*member.look)) : KernelCall{};
  if (is_hosted(*member.node, "raymarch_field")) {
    DrawnField& field = drawing.fields.back();
    field.tint =
        close(kernels_.of_field("field_look", *field.node, field.node->computed_at(time_)));
    field.look = member.look ? given : kernels_.plain_shader();
  } else if (member.look) {
    drawing.looks.insert(drawing.looks.end(), drawing.placements.back().mesh->materials.size(),
                         given);
  } else {
    std::ranges::copy(objects_.own_looks(drawing.placements.back()),
                      std::back_inserter(drawing.looks));
  }
}

/// A look that reads a camera is left out, since that camera's lights may need this map.
void Planner::add_shadow_look(const Objects::Member& member, Drawing& drawing) {
  if (is_hosted(*member.node, "raymarch_field")) return;
  const Placement& placement = drawing.placements.back();
  if (!member.look) {
    std::ranges::transform(objects_.own_looks(placement), std::back_inserter(drawing.looks),
                           if_clear);
    return;
  }
  OpenCall open = open_look(*member.look);
  const bool is_solid = std::ranges::any_of(open.uses, may_need_the_map);
  drawing.looks.insert(drawing.looks.end(), placement.mesh->materials.size(),
                       is_solid ? KernelCall{} : if_clear(close(std::move(open))));
}

void Planner::add_lit(Pass pass, const Attributes& attributes) {
  using Role = KernelMaker::Role;
  pass_format::Pass& record = pass.record;
  record.kind = pass_format::Kind::kCamera;
  record.view.near = attributes.number("near");
  record.samples =
      options_.samples != 0 ? static_cast<int>(options_.samples) : attributes.whole("samples");
  record.bounces = static_cast<int>(options_.bounces.value_or(attributes.whole("bounces")));
  enum : std::uint8_t { kDirect, kPath, kSteps };  // as frame_types.mdl's renderer_kind
  record.traces_paths = attributes.whole("renderer") == kPath ? 1 : 0;
  record.shows_steps = attributes.whole("renderer") == kSteps ? 1 : 0;
  pass.kernel = close(kernels_.of_port(pass.node->port("background"), Role::kShader, time_));

  for (const Objects::Member& member : objects_.drawn_by(attributes, time_)) {
    add_shape(*member.node, pass.drawing);
    add_look(member, pass.drawing);
  }
  if (!pass.drawing.placements.empty() || !pass.drawing.fields.empty()) {
    for (const graph::Port& light :
         attributes.is_given("lights") ? attributes.links("lights") : all_lights_) {
      if (is_blocked(*light.node, time_)) continue;
      pass.lights.push_back(close(kernels_.of_port(light, Role::kUnchanged, time_)));
    }
  }
  add_transfer(pass);
  add(std::move(pass));
}

/// The coefficients stay until something in their layer moves, unless it has a look that may be
/// clear, and so may change.
void Planner::add_transfer(const Pass& drawing_pass) {
  const std::vector<Placement>& placements = drawing_pass.drawing.placements;
  if (std::ranges::none_of(placements, &Placement::transfer_rays)) return;
  const auto known = std::ranges::find_if(
      transferred_, [&](const auto& earlier) { return have_same_meshes(earlier, placements); });
  const std::vector<KernelCall>& looks = drawing_pass.drawing.looks;
  if (std::ranges::any_of(looks, &KernelCall::may_be_clear)) {
    if (known != transferred_.end()) transferred_.erase(known);
  } else if (known == transferred_.end()) {
    transferred_.push_back(placements);
  } else if (std::exchange(*known, placements) == placements &&
             std::ranges::all_of(placements, &std::string::empty, &Placement::points)) {
    return;
  }
  Pass pass = {.name = drawing_pass.name + ".transfer", .type = "transfer"};
  pass.record.kind = pass_format::Kind::kTransfer;
  pass.drawing.placements = placements;
  std::ranges::transform(looks, std::back_inserter(pass.drawing.looks), if_clear);
  add(std::move(pass));
}

void Planner::add_shadow_map(const Attributes& map) {
  Pass pass = square_pass(map);
  pass.record.kind = pass_format::Kind::kShadowMap;
  pass.record.view = Projection(map).view(pass.target);
  for (const Objects::Member& member : objects_.drawn_by(map, time_)) {
    add_shape(*member.node, pass.drawing);
    add_shadow_look(member, pass.drawing);
  }
  add(std::move(pass));
}

/// As lighting.mdl's Shadow.
std::vector<HostWord> Planner::shadow_words(const graph::Node& map,
                                            const std::string& target) const {
  constexpr std::uint32_t kMapped = 2;
  const Attributes attributes(graph_, map, time_);
  const Projection projection(attributes);
  std::vector<HostWord> words = {{kMapped}, {.target = target}};
  const auto put = [&](auto... values) {
    (words.push_back({std::bit_cast<std::uint32_t>(values)}), ...);
  };
  const Transform& axes = projection.axes;
  for (const Vec3& vector : {axes.origin, axes.x, axes.y, axes.z})
    put(vector.x, vector.y, vector.z);
  put(projection.lens, projection.extent, attributes.whole("softness"), attributes.number("bias"));
  return words;
}

}  // namespace traxlab::frame
