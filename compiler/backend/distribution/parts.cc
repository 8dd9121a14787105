#include "compiler/backend/distribution/parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <unordered_set>

#include "compiler/backend/distribution/brightness.hpp"
#include "compiler/backend/distribution/library.hpp"
#include "compiler/material/simplify.hpp"

namespace traxlab::backend {
namespace {

using material::Node;

bool is_zero_constant(const Node* node) {
  return node->is_constant() && node->value == ir::Value::zero(node->type);
}

bool is_sheen(const Node& node) {
  return node.is_call() && node.function->name.ends_with("sheen_bsdf");
}

/// diffuse_reflection_bsdf(), whose multiple scattering a sheen lobe has built in.
bool is_white_lambert(const Node& node) {
  if (!node.calls("::df::diffuse_reflection_bsdf") ||
      !is_zero_constant(node.operand("roughness"))) {
    return false;
  }
  const Node* const tint = node.operand("tint");
  const auto is_one = [](const ir::Value& part) { return part.as_float() == 1; };
  return tint->is_constant() && std::ranges::all_of(tint->value.parts(), is_one);
}

/// Whether its mode may be other than scatter_reflect.
bool has_transmitting_mode(const Node& lobe) {
  const Node* const mode = lobe.operand("mode");
  return mode != nullptr && !is_zero_constant(mode);
}

/// Whether it has a Fresnel term that a film on top of it changes.
bool takes_film(const Node& call) {
  const std::string& name = call.function->name;
  return material::stops_film(*call.function) ||
         ((name.starts_with("microfacet") || name.starts_with("simple_glossy")) &&
          has_transmitting_mode(call));
}

/// Gives the lobe its plain form, if it has one whatever the arguments.
void make_plain(Part& lobe, const Node& call) {
  if (call.calls("::df::diffuse_reflection_bsdf")) lobe.plain = lobe.function;
  if (call.calls("::df::microfacet_ggx_smith_bsdf") && !has_transmitting_mode(call) &&
      call.operand("roughness_u") == call.operand("roughness_v") &&
      is_zero_constant(call.operand("multiscatter_tint"))) {
    lobe.plain = "round_ggx";
    lobe.arguments = {call.operand("roughness_u"), call.operand("tint")};
  }
}

class PartFinder {
 public:
  /// A way to a distribution function.
  struct Edge {
    const Node* node;
    std::string path;
    Setting setting = {};
  };

  PartFinder(material::Dag& scratch, const material::Nodes& roots);

  /// The place of its part, which is made if it is new.
  int reach(Edge edge, int parent = -1);
  /// For a root that no node stands for.
  void add_root(Part root, const std::vector<Edge>& edges);
  PartList finish();

 private:
  int add(Part part);
  /// Fills in the part for that node, and returns the ways to its children.
  std::vector<Edge> describe(Part& part, const Node& node);
  std::vector<Edge> describe_call(Part& part, const Node& call);
  std::vector<Edge> describe_mix(Part& part, const Node& components);
  void describe_sheen(int index, const Node& sheen);
  void link(int index, const std::vector<Edge>& edges);
  void put_in_order();

  material::Dag& scratch_;
  PartList parts_;
  std::unordered_set<const Node*> black_;
  std::map<std::pair<const Node*, Setting>, int> places_;
  std::deque<std::pair<int, const Node*>> undescribed_;
};

PartFinder::PartFinder(material::Dag& scratch, const material::Nodes& roots) : scratch_(scratch) {
  parts_.type = roots.front()->type;
  if (parts_.type->is(ir::TypeKind::kVdf)) return;  // vdf() is isotropic
  for (const Node* node : material::post_order(roots)) {
    if (!material::is_declarative(node->type) || is_sheen(*node)) continue;
    bool is_lobe = node->is_call(), is_black = true;
    for (const ir::Expr* operand : node->operands) {
      if (!material::is_declarative(operand->type)) continue;
      is_lobe = false;
      is_black = is_black && black_.contains(static_cast<const Node*>(operand));
    }
    if (is_black && !is_lobe) black_.insert(node);
  }
}

int PartFinder::add(Part part) {
  if (parts_.all.size() == PartList::kMaxParts) {
    refuse_at(part.location, fmt::format("the {} has over {} lobes, layers, mixes and modifiers",
                                         parts_.type->name, PartList::kMaxParts));
  }
  parts_.all.push_back(std::move(part));
  return static_cast<int>(parts_.all.size()) - 1;
}

int PartFinder::reach(Edge edge, int parent) {
  if (edge.node == nullptr || black_.contains(edge.node)) return Part::kBlack;
  for (; edge.node->calls("::df::thin_film"); edge.node = edge.node->operand("base")) {
    edge.setting.film = edge.node;
    edge.path += ".base";
  }
  const Node& node = *edge.node;
  const bool ends_here = node.is_call() && !node.operand("base") && !node.operand("components");
  if (ends_here && !takes_film(node)) edge.setting.film = nullptr;
  const auto [place, is_new] = places_.try_emplace({&node, edge.setting});
  if (is_new) {
    place->second = add({Part::Kind::kLobe, "", edge.path, parent, node.location, edge.setting});
    undescribed_.emplace_back(place->second, &node);
  }
  return place->second;
}

void PartFinder::link(int index, const std::vector<Edge>& edges) {
  for (const Edge& edge : edges) {
    const int child = reach(edge, index);
    parts_.all[index].children.push_back(child);
  }
}

void PartFinder::add_root(Part root, const std::vector<Edge>& edges) {
  link(add(std::move(root)), edges);
  if (parts_.all.size() == 1) parts_.all.clear();
}

std::vector<PartFinder::Edge> PartFinder::describe(Part& part, const Node& node) {
  if (node.is_call()) return describe_call(part, node);
  if (node.is_constant()) {
    part.function = "anisotropic_vdf";
    part.arguments = {scratch_.constant(ir::Value::of_float(0))};
    return {};
  }
  part.kind = Part::Kind::kChoice;
  part.function = "?:";
  part.arguments = {node.operand(0)};
  return {{node.operand(1), part.path + ".true_exp", part.setting},
          {node.operand(2), part.path + ".false_exp", part.setting}};
}

std::vector<PartFinder::Edge> PartFinder::describe_call(Part& part, const Node& call) {
  part.function = call.function->name;
  if (const Node* components = call.operand("components")) return describe_mix(part, *components);
  for (const ir::Variable* parameter : call.function->parameters) {
    const std::string& name = parameter->name;
    if (!parameter->type->declarative && name != "handle" && name != "normal" && name != "weight") {
      part.arguments.push_back(call.operand(parameter->index));
    }
  }
  if (call.operand("base") == nullptr) {
    parts_.may_transmit |=
        has_transmitting_mode(call) || call.calls("::df::diffuse_transmission_bsdf");
    make_plain(part, call);
    return {};
  }
  Edge base = {call.operand("base"), part.path + ".base", part.setting};
  if (takes_film(call)) base.setting.film = nullptr;
  if (call.operand("layer") == nullptr) {
    part.kind = Part::Kind::kModifier;
    return {base};
  }
  part.kind = Part::Kind::kLayer;
  part.arguments.push_back(call.operand("weight"));
  const Node* const normal = call.operand("normal");
  part.setting.normal = normal->calls("::state::normal")
                            ? nullptr
                            : call_combiner(scratch_, "front_normal", {normal}, call.location);
  return {{call.operand("layer"), part.path + ".layer", {part.setting.normal, base.setting.film}},
          base};
}

std::vector<PartFinder::Edge> PartFinder::describe_mix(Part& part, const Node& components) {
  part.kind = Part::Kind::kMix;
  std::vector<Edge> edges;
  for (std::size_t i = 0; i < components.operands.size(); ++i) {
    const Node& component = *components.operand(i);
    if (is_zero_constant(component.operand(0))) continue;
    part.arguments.push_back(component.operand(0));
    edges.push_back({component.operand(1), fmt::format("{}.components.{}.component", part.path, i),
                     part.setting});
  }
  return edges;
}

/// Turns the lobe into two parts, unless it can do its multiple scattering itself.
void PartFinder::describe_sheen(int index, const Node& sheen) {
  const Node* const base = sheen.operand("multiscatter");
  if (is_white_lambert(*base) || is_zero_constant(sheen.operand("multiscatter_tint"))) return;
  Part lobe = parts_.all[index];
  lobe.arguments.back() = scratch_.constant(ir::Value::zero(ir::color_type()));
  if (black_.contains(base)) {
    parts_.all[index] = lobe;
    return;
  }
  lobe.parent = index;
  const int place = add(lobe);
  parts_.all[index].kind = Part::Kind::kSheen;
  parts_.all[index].children = {place};
  link(index, {{base, lobe.path + ".multiscatter", lobe.setting}});
}

void PartFinder::put_in_order() {
  std::vector<int> holders(parts_.all.size());
  for (const Part& part : parts_.all) {
    for (const int child : part.children) {
      if (child != Part::kBlack) ++holders[child];
    }
  }
  // Depth first, so that few shares wait at any time.
  std::vector<int> ready(parts_.all.empty() ? 0 : 1, 0);
  while (!ready.empty()) {
    const Part& part = parts_.all[parts_.order.emplace_back(ready.back())];
    ready.pop_back();
    for (const int child : part.children) {
      if (child == Part::kBlack || --holders[child] != 0) continue;
      (parts_.all[child].kind == Part::Kind::kLobe ? parts_.order : ready).push_back(child);
    }
  }
}

PartList PartFinder::finish() {
  for (; !undescribed_.empty(); undescribed_.pop_front()) {
    const auto [index, node] = undescribed_.front();
    parts_.all[index].node = node;
    link(index, describe(parts_.all[index], *node));
    if (is_sheen(*node)) describe_sheen(index, *node);
  }
  put_in_order();
  guess_brightnesses(scratch_, parts_);
  if (parts_.type->is(ir::TypeKind::kBsdf) && !parts_.all.empty()) {
    parts_.normal = call_combiner(scratch_, "own_front_normal", {}, parts_.all[0].location);
  }
  return std::move(parts_);
}

/// A bool: whether the distribution function is other than the default, after its choices.
const Node* is_given(material::Dag& scratch, const Node* distribution) {
  std::unordered_map<const Node*, const Node*> given;
  for (const Node* node : material::post_order(distribution)) {
    if (!node->type->is_distribution()) continue;
    given[node] = node->is(ir::Op::kSelect)
                      ? scratch.select(node->operand(0), given[node->operand(1)],
                                       given[node->operand(2)], node->location)
                      : scratch.constant(ir::Value::of_bool(!node->is_constant()));
  }
  return given[distribution];
}

}  // namespace

PartList find_parts(material::Dag& scratch, const Node& node, const std::string& path) {
  PartFinder finder(scratch, {&node});
  const bool flipped = path.starts_with("backface.") && node.type->is(ir::TypeKind::kEdf);
  finder.reach({&node, path, {.flipped = flipped}});
  return finder.finish();
}

PartList find_scattering(material::Dag& scratch, const Node& material) {
  const Node* const front = material.operand("surface")->operand("scattering");
  const Node& backface = *material.operand("backface");
  const Node* const back = backface.operand("scattering");
  const Node* const is_set =
      scratch.operation(ir::Op::kOr, ir::bool_type(),
                        {is_given(scratch, back),
                         is_given(scratch, backface.operand("emission")->operand("emission"))});
  const Node* const is_used =
      scratch.operation(ir::Op::kAnd, ir::bool_type(), {material.operand("thin_walled"), is_set});
  if (back == front || is_zero_constant(is_used)) {
    return find_parts(scratch, *front, "surface.scattering");
  }
  PartFinder finder(scratch, {front, back});
  finder.add_root(
      {Part::Kind::kSides, "sides", "thin_walled", -1, material.location, {}, {is_used}},
      {{front, "surface.scattering"}, {back, "backface.scattering"}});
  return finder.finish();
}

PartList find_emission(material::Dag& scratch, const Node& material) {
  const Node& front = *material.operand("surface")->operand("emission");
  const Node& back = *material.operand("backface")->operand("emission");
  const Node* const dark = scratch.constant(ir::Value::zero(ir::color_type()));
  const material::Nodes intensities = {
      front.operand("intensity"),
      scratch.select(material.operand("thin_walled"), back.operand("intensity"), dark)};
  const material::Nodes edfs = {front.operand("emission"), back.operand("emission")};
  const auto lit = [&](int side) {
    return is_zero_constant(intensities[side]) ? nullptr : edfs[side];
  };
  PartFinder finder(scratch, edfs);
  finder.add_root({Part::Kind::kMix,
                   "color_unbounded_mix",
                   "surface.emission.intensity",
                   -1,
                   front.location,
                   {},
                   intensities},
                  {{lit(0), "surface.emission.emission"},
                   {lit(1), "backface.emission.emission", {.flipped = true}}});
  return finder.finish();
}

}  // namespace traxlab::backend
