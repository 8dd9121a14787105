#include "workloads/baking/probe.hpp"

#include <bit>
#include <tuple>
#include <unordered_map>

#include "compiler/backend/textures/texture_pack.hpp"

namespace traxlab::baking {
namespace {

using material::Node;

constexpr int kProbeSpaces = std::tuple_size_v<decltype(Vertex::texture_spaces)>;
constexpr MdlFloat4 kUnmoved[3] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};

MdlFloat3 as_mdl(Vec3 a) { return {a.x, a.y, a.z}; }

/// An array of the channels of every request, in place of the material.
material::CompiledMaterial gathered(const material::CompiledMaterial& material,
                                    const std::vector<Request>& requests) {
  auto dag = std::make_unique<material::Dag>();
  for (const auto& module : material.modules()) dag->keep(module);
  material::Nodes channels;
  for (const Request& request : requests) {
    const Node* value = dag->rewrite(material.at(request.path));
    for (int i = 0; i < channel_count(value->type); ++i) {
      const Node* part = value->type->is_compound() ? dag->member(value, i) : value;
      channels.push_back(dag->operation(ir::Op::kConvert, ir::float_type(), {part}));
    }
  }
  const ir::Type* type = ir::array_type(ir::float_type(), static_cast<int>(channels.size()));
  const Node* root = dag->operation(ir::Op::kConstruct, type, channels);
  return {material.name(), std::move(dag), root};
}

}  // namespace

int channel_count(const ir::Type* type) { return type->is_compound() ? type->part_count() : 1; }

Probe::Probe(const material::CompiledMaterial& material, const std::vector<Request>& requests,
             float time)
    : time_(time) {
  for (const Request& request : requests) {
    if (request.meaning == Meaning::kDirection) directions_.push_back(size());
    starts_.push_back(size() + channel_count(material.at(request.path)->type));
  }
  backend::LinkUnit unit({.texture_spaces = kProbeSpaces, .line_directives = false});
  const backend::EntryPoint entry = unit.add(gathered(material, requests), "", "baked_values");
  function_ = code_.emplace(unit.generate(backend::Language::kCpp)).function(entry.name);
  resources_ = backend::pack_textures(unit.resources(), /*mipmaps=*/false).words;
}

void Probe::evaluate(const Vertex& point, Vec3 face_normal, std::span<float> values) const {
  const auto coordinates = std::bit_cast<std::array<MdlFloat3, kProbeSpaces>>(point.texture_spaces);
  std::array<MdlFloat3, kProbeSpaces> along_u, along_v;
  along_u.fill(as_mdl(point.tangent_u));
  along_v.fill(as_mdl(point.tangent_v));
  MdlState state = {};
  state.normal = as_mdl(point.normal);
  state.geom_normal = as_mdl(face_normal);
  state.position = as_mdl(point.position);
  state.animation_time = time_;
  state.text_coords = coordinates.data();
  state.tangent_u = along_u.data();
  state.tangent_v = along_v.data();
  state.world_to_object = state.object_to_world = kUnmoved;
  state.meters_per_scene_unit = 1;
  function_(values.data(), &state, resources_.data(), nullptr, nullptr);

  for (const int start : directions_) {
    const Vec3 world = {values[start], values[start + 1], values[start + 2]};
    const Vec3 local = unit(
        Vec3{dot(world, point.tangent_u), dot(world, point.tangent_v), dot(world, point.normal)},
        {0, 0, 1});
    for (int axis = 0; axis < 3; ++axis) values[start + axis] = local[axis];
  }
}

}  // namespace traxlab::baking
