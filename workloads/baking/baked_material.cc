#include "workloads/baking/baked_material.hpp"

#include <algorithm>
#include <map>

#include "compiler/backend/link_unit.hpp"
#include "workloads/baking/packing.hpp"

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

  /// Of the texture whose first channel is `channel`, in a file with others or alone.
  const Node* look_up(const Texture& texture, const ir::Type* type, const ir::Resource& image,
                      std::optional<int> channel, const Encoding& encoding) {
    const ir::Function& function = *rules().find((channel ? "packed_" : "baked_") + type->name);
    const ir::Type* wraps = function.parameters[2]->type;
    const auto wrap = std::ranges::find(
        wraps->enumerators, bake_.repeats ? "wrap_repeat" : "wrap_clamp", &ir::Enumerator::name);
    const UvRange& range = bake_.range;
    const Node* place =
        terms_.apply(*rules().find("baked_place"),
                     {pair(range.u0, range.v0), pair(range.width(), range.height())});
    material::Nodes arguments = {
        dag_.constant(ir::Value::of_resource(function.parameters[0]->type, image)), place,
        dag_.constant(ir::Value::of_enum(wraps, wrap->value)),
        dag_.constant(ir::Value::of_float(encoding.scale)),
        dag_.constant(ir::Value::of_float(encoding.offset))};
    if (channel) arguments.push_back(dag_.constant(ir::Value::of_int(*channel)));
    return in_world(terms_.apply(function, arguments), texture);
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

/// Puts constants and look-ups in the place of what was baked.
class Storer {
 public:
  Storer(const BakedValues& baked, std::filesystem::path prefix, PixelFormat format)
      : baked_(baked), prefix_(std::move(prefix)), format_(format) {
    for (const auto& module : baked.source.modules()) dag_->keep(module);
  }

  StoredValues store(Packing packing) && {
    const std::vector<const Texture*> varying = replace_constants();
    if (packing == Packing::kPacked) {
      for (const Sheet& sheet : pack(varying, format_)) add_file(sheet);
    } else {
      for (const Texture* texture : varying) add_file({texture});
    }
    std::vector<std::optional<StoredPlace>> places;
    for (const auto& texture : baked_.bake.textures) {
      const auto found = places_.find(texture.get());
      places.push_back(found == places_.end() ? std::nullopt : std::optional(found->second));
    }
    const Node* root =
        dag_->rewrite(baked_.source.root(), [&](const Node& node, const material::Nodes&) {
          const auto found = replacements_.find(&node);
          return found == replacements_.end() ? nullptr : found->second;
        });
    return {{baked_.source.name(), std::move(dag_), root}, std::move(files_), std::move(places)};
  }

 private:
  const std::string& path_of(const Texture* texture) const {
    return baked_.requests[first_requests_.at(texture)].path;
  }

  /// Returns the other textures, each once.
  std::vector<const Texture*> replace_constants() {
    std::vector<const Texture*> varying;
    for (std::size_t i = 0; i < baked_.requests.size(); ++i) {
      const Node* node = baked_.source.at(baked_.requests[i].path);
      const Texture& texture = *baked_.bake.textures[i];
      look_ups_.set_location(node->location);
      if (texture.is_constant()) {
        if (!node->is_constant()) replacements_[node] = look_ups_.constant(texture, node->type);
      } else if (node->type->scalar() == ir::float_type()) {
        if (first_requests_.emplace(&texture, i).second) varying.push_back(&texture);
      }
    }
    return varying;
  }

  void add_file(const Sheet& sheet) {
    std::string paths;
    for (const Texture* texture : sheet) paths += (paths.empty() ? "" : "-") + path_of(texture);
    const std::filesystem::path file =
        file_for(prefix_, paths, first_requests_.at(sheet.front()), format_);
    const bool is_srgb = encoding_of(*sheet.front(), format_).is_srgb;
    const ir::Resource image = {.path = file.filename().string(),
                                .file = std::filesystem::weakly_canonical(absolute(file)),
                                .problem = {},
                                .gamma = is_srgb ? ir::Gamma::kSrgb : ir::Gamma::kLinear,
                                .selector = {}};
    const bool is_shared = sheet.size() > 1;
    int channel = 0;
    for (const Texture* texture : sheet) {
      const Node* node = baked_.source.at(path_of(texture));
      look_ups_.set_location(node->location);
      replacements_[node] = look_ups_.look_up(*texture, node->type, image,
                                              is_shared ? std::optional(channel) : std::nullopt,
                                              encoding_of(*texture, format_));
      places_[texture] = {files_.size(),
                          is_shared ? std::string("RGBA").substr(channel, texture->channels) : ""};
      channel += texture->channels;
    }
    files_.push_back({file, encode_sheet(sheet, format_)});
  }

  const BakedValues& baked_;
  std::filesystem::path prefix_;
  PixelFormat format_;
  std::unique_ptr<material::Dag> dag_ = std::make_unique<material::Dag>();
  LookUps look_ups_ = {*dag_, baked_.bake};
  std::map<const Texture*, std::size_t> first_requests_;
  std::map<const Texture*, StoredPlace> places_;
  std::map<const Node*, const Node*> replacements_;
  std::vector<File> files_;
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
                   PixelFormat format, Packing packing) {
  return Storer(baked, prefix, format).store(packing);
}

}  // namespace traxlab::baking
