#include "workloads/frame/objects.hpp"

#include <fmt/core.h>

#include <set>

#include "support/error.hpp"
#include "support/named_file.hpp"
#include "support/recent_work.hpp"
#include "workloads/frame/shapes.hpp"
#include "workloads/shading/scene_materials.hpp"

namespace traxlab::frame {
namespace {

constexpr int kPointDetail = 8;

bool is_drawn(const graph::Node& node) {
  return is_hosted(node, "object") || is_hosted(node, "raymarch_field");
}

/// Of an object or a layer. One that comes from a blocking node counts as not given.
std::optional<graph::Port> look_of(const Attributes& owner) {
  const auto has = [&](const char* name) {
    const graph::Source& source = owner.node().find(name)->source;
    const bool is_cut = source.kind == graph::Source::Kind::kConnection &&
                        source.from.node->state_at(owner.time()) == graph::State::kBlocking;
    return owner.is_given(name) && !is_cut;
  };
  if (has("shader") && has("material")) owner.refuse("shader", "cannot be given beside a material");
  for (const char* name : {"shader", "material"}) {
    if (has(name)) return owner.node().port(name);
  }
  return std::nullopt;
}

scene::Mesh read_model_into(const std::filesystem::path& path, scene::LoadReport& report) {
  constexpr std::size_t kUsualTriangleBytes = 100;
  struct Read {
    scene::Mesh mesh;
    scene::LoadReport report;
  };
  Read read = recall(
      [&] { return "model " + path.string(); },
      [&] {
        Read fresh;
        fresh.mesh = scene::read_model(path, fresh.report, /*map_textures=*/false);
        return fresh;
      },
      [](const Read& fresh) {
        return Footprint{fresh.mesh.triangles.size() * kUsualTriangleBytes, fresh.report.files};
      });
  for (const std::filesystem::path& file : read.report.files) report.add_file(file);
  std::ranges::move(read.report.warnings, std::back_inserter(report.warnings));
  report.warnings.resize(std::min(report.warnings.size(), scene::LoadReport::kMaxWarnings));
  return std::move(read.mesh);
}

}  // namespace

std::vector<Objects::Member> Objects::drawn_by(const Attributes& pass, double time) const {
  std::vector<Member> members;
  if (!pass.is_given("layer")) {
    for (const graph::Node* node : graph_.nodes()) {
      if (!is_drawn(*node) || is_blocked(*node, time)) continue;
      members.push_back({node, look_of({graph_, *node, time})});
    }
  } else if (const graph::Node* const layer = pass.link("layer")) {
    add_members(*layer, time, members);
  }
  std::set<const graph::Node*> seen;
  std::erase_if(members, [&](const Member& member) { return !seen.insert(member.node).second; });
  return members;
}

void Objects::add_members(const graph::Node& layer, double time,
                          std::vector<Member>& members) const {
  // With a layer held twice at each of many levels, the list would double at each.
  constexpr std::size_t kMostMembers = 1'000'000;
  const Attributes attributes(graph_, layer, time);
  const std::optional<graph::Port> look = look_of(attributes);
  for (const graph::Port& link : attributes.links("objects")) {
    if (!is_drawn(*link.node)) {
      attributes.refuse("objects", fmt::format("lists '{}', which is no object", link.node->name));
    }
    members.push_back({link.node, look ? look : look_of({graph_, *link.node, time})});
  }
  for (const graph::Port& link : attributes.links("layers")) {
    if (!is_hosted(*link.node, "render_layer")) {
      attributes.refuse("layers", fmt::format("lists '{}', which is no layer", link.node->name));
    }
    add_members(*link.node, time, members);
    if (members.size() > kMostMembers) attributes.refuse("layers", "lists over a million objects");
  }
}

Transform Objects::to_world(const graph::Node& node, double time) const {
  Transform transform;
  std::vector<const graph::Node*> chain;
  for (const graph::Node* level = &node; level != nullptr;) {
    refuse_cycle(chain, *level, "these are each other's parents", "");
    chain.push_back(level);
    const Attributes own(graph_, *level, time);
    transform = Transform::of(own.vector("translate"), own.vector("rotate"), own.vector("scale")) *
                transform;
    level = own.link("parent");
  }
  return transform;
}

const Objects::Model& Objects::model_of(const Attributes& object) {
  const std::string file = object.text("model");
  if (!file.empty() && object.is_given("shape")) {
    object.refuse("shape", "cannot be given beside a model");
  }
  const ir::SourceFile* const naming = graph::place_of(object.node().port("model")).location.file;
  const std::filesystem::path path = naming == nullptr
                                         ? std::filesystem::path(file)
                                         : named_file(naming->path.parent_path(), file);
  const bool is_coarse = object.is_given("points") && !object.is_given("detail");
  const int shape = object.whole("shape"),
            detail = is_coarse ? kPointDetail : object.whole("detail");
  const bool needs_vertices = object.whole("transfer_rays") > 0;
  const std::string key = file.empty() ? fmt::format("{} {} {}", shape, detail, needs_vertices)
                                       : "file " + path.lexically_normal().string();
  if (const auto known = models_.find(key); known != models_.end()) return known->second;

  Model model;
  if (file.empty()) {
    model.mesh = make_shape(static_cast<Shape>(shape), detail, needs_vertices);
  } else {
    try {
      model.mesh = read_model_into(path, report_);
    } catch (const InputError& error) {
      object.refuse("model", fmt::format("cannot be loaded: {}", error.what()));
    }
  }
  for (const Vec3 position : model.mesh.positions) model.bounds = model.bounds.with(position);
  const Model& kept = models_[key] = std::move(model);
  if (file.empty()) looks_[&kept.mesh] = {kernels_.plain_shader()};
  return kept;
}

Placement Objects::place(const graph::Node& object, double time) {
  const Attributes attributes(graph_, object, time);
  const Model& model = model_of(attributes);
  const Transform transform = to_world(object, time);
  const Vec3 reach = max(abs(model.bounds.low), abs(model.bounds.high));
  const Vec3 farthest = abs(transform.x) * reach.x + abs(transform.y) * reach.y +
                        abs(transform.z) * reach.z + abs(transform.origin);
  if (!(farthest.x + farthest.y + farthest.z <= scene::Mesh::kMaxCoordinate)) {
    graph::refuse(object.place, fmt::format("'{}' reaches farther than {:g} from the origin",
                                            object.name, scene::Mesh::kMaxCoordinate));
  }
  return {&object, &model.mesh, transform, attributes.whole("transfer_rays")};
}

const std::vector<KernelCall>& Objects::own_looks(const Placement& placement) {
  std::vector<KernelCall>& looks = looks_[placement.mesh];
  if (!looks.empty()) return looks;
  const shading::SceneMaterials own = shading::scene_materials(*placement.mesh, {}, loader_);
  texture_spaces_ = std::max(texture_spaces_, own.texture_spaces);
  for (const shading::SceneMaterial& each : own.materials) {
    looks.push_back(each.is_used ? kernels_.of_material(each.compiled, each.is_one_sided)
                                 : KernelCall{});
  }
  return looks;
}

}  // namespace traxlab::frame
