#include "workloads/baking/baked_material.hpp"

#include <algorithm>
#include <map>

#include "compiler/backend/link_unit.hpp"

namespace traxlab::baking {
namespace {

using material::CompiledMaterial;
using material::Node;

/// Of the part of a file's name that a path gives.
constexpr std::size_t kLongestPathInName = 96;

ir::Value floats_as(const ir::Type* type, const std::vector<float>& floats) {
  std::vector<ir::Value> parts;
  for (const float number : floats) {
    const ir::Value value = ir::Value::of_float(number);
    const bool is_float = type->scalar() == ir::float_type();
    parts.push_back(is_float ? value : ir::fold(ir::Op::kConvert, type->scalar(), {&value, 1}));
  }
  return type->is_compound() ? ir::Value::of_parts(type, parts) : parts.front();
}

bool is_worth_baking(const Node& node) {
  const bool is_state = node.is_call() && node.function->module->name == "::state";
  return !node.is_constant() && !is_state && is_bakeable(node.type) &&
         node.type->scalar() == ir::float_type();
}

std::filesystem::path file_for(const std::filesystem::path& prefix, std::string path,
                               std::size_t number, PixelFormat format) {
  std::ranges::replace(path, '.', '_');
  if (path.size() > kLongestPathInName) {
    path = std::to_string(number) + '_' + path.substr(path.size() - kLongestPathInName);
  }
  return prefix.string() + path + extension_of(format);
}

/// Builds what reads the textures.
class LookUps {
 public:
  LookUps(material::Dag& dag, const Bake& bake) : dag_(dag), bake_(bake), terms_(rules(), dag) {
    dag.keep(rules().module());
  }

  const Node* constant(const Texture& texture, const ir::Type* type) {
    std::vector<float> values = texture.values;
    for (float& value : values) {
      // So that a normal that leans nowhere is the state's own.
      const bool is_whole = std::abs(value - std::round(value)) < 1e-6F;
      if (texture.meaning == Meaning::kDirection && is_whole) value = std::round(value) + 0.F;
    }
    return in_world(dag_.constant(floats_as(type, values)), texture);
  }

  const Node* look_up(const Texture& texture, const ir::Type* type,
                      const std::filesystem::path& file, const Encoding& encoding) {
    const ir::Function& function = *rules().find("baked_" + type->name);
    const ir::Resource image = {.path = file.filename().string(),
                                .file = std::filesystem::weakly_canonical(absolute(file)),
                                .problem = {},
                                .gamma = encoding.is_srgb ? ir::Gamma::kSrgb : ir::Gamma::kLinear,
                                .selector = {}};
    const ir::Type* wraps = function.parameters[2]->type;
    const auto wrap = std::ranges::find(
        wraps->enumerators, bake_.repeats ? "wrap_repeat" : "wrap_clamp", &ir::Enumerator::name);
    const UvRange& range = bake_.range;
    const Node* place =
        terms_.apply(*rules().find("baked_place"),
                     {pair(range.u0, range.v0), pair(range.width(), range.height())});
    return in_world(
        terms_.apply(function,
                     {dag_.constant(ir::Value::of_resource(function.parameters[0]->type, image)),
                      place, dag_.constant(ir::Value::of_enum(wraps, wrap->value)),
                      dag_.constant(ir::Value::of_float(encoding.scale)),
                      dag_.constant(ir::Value::of_float(encoding.offset))}),
        texture);
  }

  void set_location(ir::Location location) { terms_.set_location(location); }

 private:
  static const distill::RuleSet& rules() {
    static const distill::RuleSet kRules({distill::rules_directory() / "textures.rules"});
    return kRules;
  }

  const Node* pair(float x, float y) {
    return dag_.constant(floats_as(ir::vector_type(ir::float_type(), 2), {x, y}));
  }

  const Node* in_world(const Node* value, const Texture& texture) {
    if (texture.meaning != Meaning::kDirection) return value;
    return terms_.apply(*rules().find("from_tangent_space"), {value});
  }

  material::Dag& dag_;
  const Bake& bake_;
  distill::Terms terms_;
};

}  // namespace

const Texture& BakedValues::at(std::string_view path) const {
  return *bake.textures.at(std::ranges::find(requests, path, &Request::path) - requests.begin());
}

BakedValues bake_values(const CompiledMaterial& general, const BakeOptions& options) {
  const CompiledMaterial source = with_arguments_folded(general);
  std::vector<Request> requests;
  const auto ask = [&](const std::string& path) {
    requests.push_back({path, meaning_of(path, source.at(path)->type)});
  };
  if (source.root()->type->is_material()) {
    for (const std::string& path : backend::texturing_paths(source)) {
      if (is_worth_baking(*source.at(path))) ask(path);
    }
  } else {
    for (const ir::Field& field : source.root()->type->fields) {
      if (is_bakeable(field.type)) ask(field.name);
    }
  }
  return {source, requests, bake(source, requests, options)};
}

StoredValues store(const BakedValues& baked, const std::filesystem::path& prefix,
                   PixelFormat format) {
  auto dag = std::make_unique<material::Dag>();
  for (const auto& module : baked.source.modules()) dag->keep(module);
  LookUps look_ups(*dag, baked.bake);
  std::map<const Node*, const Node*> replacements;
  std::map<const Texture*, std::size_t> written;
  std::vector<File> files;
  std::vector<std::optional<std::size_t>> places(baked.requests.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Node* node = baked.source.at(baked.requests[i].path);
    const Texture& texture = *baked.bake.textures[i];
    look_ups.set_location(node->location);
    if (texture.is_constant()) {
      if (!node->is_constant()) replacements[node] = look_ups.constant(texture, node->type);
    } else if (node->type->scalar() == ir::float_type()) {
      const auto [place, is_new] = written.emplace(&texture, files.size());
      places[i] = place->second;
      if (!is_new) continue;
      const Encoding encoding = encoding_of(texture, format);
      files.push_back({file_for(prefix, baked.requests[i].path, i, format),
                       encode_texture(texture, format, encoding)});
      replacements[node] = look_ups.look_up(texture, node->type, files.back().path, encoding);
    }
  }
  const Node* root =
      dag->rewrite(baked.source.root(), [&](const Node& node, const material::Nodes&) {
        const auto found = replacements.find(&node);
        return found == replacements.end() ? nullptr : found->second;
      });
  return {{baked.source.name(), std::move(dag), root}, std::move(files), std::move(places)};
}

}  // namespace traxlab::baking
