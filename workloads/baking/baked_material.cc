#include "workloads/baking/baked_material.hpp"

#include <algorithm>
#include <map>

#include "compiler/backend/link_unit.hpp"
#include "workloads/baking/dependence.hpp"
#include "workloads/baking/look_ups.hpp"
#include "workloads/baking/packing.hpp"

namespace traxlab::baking {
namespace {

using material::CompiledMaterial;
using material::Node;

/// Of the part of a file's name that a path gives.
constexpr std::size_t kLongestPathInName = 96;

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

/// Puts constants and look-ups in the place of what was baked.
class Storer {
 public:
  Storer(const BakedValues& baked, std::filesystem::path prefix, PixelFormat format,
         Mipmaps mipmaps)
      : baked_(baked), prefix_(std::move(prefix)), format_(format), mipmaps_(mipmaps) {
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
    const ir::Resource resource = {.path = file.filename().string(),
                                   .file = std::filesystem::weakly_canonical(absolute(file)),
                                   .problem = {},
                                   .gamma = is_srgb ? ir::Gamma::kSrgb : ir::Gamma::kLinear,
                                   .selector = {}};
    const bool is_shared = sheet.size() > 1;
    const bool has_mipmaps =
        mipmaps_ == Mipmaps::kAlways || std::ranges::any_of(sheet, [&](const Texture* texture) {
          return is_filtered(baked_.source, *baked_.source.at(path_of(texture)));
        });
    int channel = 0;
    for (const Texture* texture : sheet) {
      const Node* node = baked_.source.at(path_of(texture));
      look_ups_.set_location(node->location);
      replacements_[node] =
          look_ups_.look_up(*texture, node->type, {resource, format_, has_mipmaps},
                            is_shared ? std::optional(channel) : std::nullopt);
      places_[texture] = {files_.size(),
                          is_shared ? std::string("RGBA").substr(channel, texture->channels) : ""};
      channel += texture->channels;
    }
    files_.push_back({file, encode_sheet(sheet, format_)});
  }

  const BakedValues& baked_;
  std::filesystem::path prefix_;
  PixelFormat format_;
  Mipmaps mipmaps_;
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
                   PixelFormat format, Packing packing, Mipmaps mipmaps) {
  return Storer(baked, prefix, format, mipmaps).store(packing);
}

}  // namespace traxlab::baking
