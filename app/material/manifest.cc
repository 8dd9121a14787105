#include "app/material/manifest.hpp"

#include <nlohmann/json.hpp>

namespace traxlab::app {
namespace {

using ManifestJson = nlohmann::ordered_json;

constexpr int kManifestFormat = 1;

ManifestJson describe_distribution(const backend::Distribution& distribution) {
  ManifestJson parts = ManifestJson::array();
  for (const backend::Distribution::Part& part : distribution.parts) {
    const ir::SourceFile* const file = part.location.file;
    parts.push_back({{"path", part.path},
                     {"function", part.function},
                     {"file", file != nullptr ? file->path.string() : ""},
                     {"line", part.location.line},
                     {"parent", part.parent},
                     {"label", part.label}});
  }
  return {{"path", distribution.path},
          {"type", distribution.type->name},
          {"init", distribution.init},
          {"evaluate", distribution.evaluate},
          {"sample", distribution.sample},
          {"pdf", distribution.pdf},
          {"black", distribution.is_black},
          {"text_results_wanted", distribution.text_results_wanted},
          {"parts", parts}};
}

ManifestJson describe_material(const LinkedMaterial& material) {
  ManifestJson functions = ManifestJson::array(), parameters = ManifestJson::array();
  for (const backend::EntryPoint& entry : material.functions) {
    functions.push_back({{"name", entry.name},
                         {"path", entry.path},
                         {"type", entry.type->qualified_name()},
                         {"words", material::word_count(entry.type)}});
  }
  ManifestJson distributions = ManifestJson::array();
  for (const backend::Distribution& distribution : material.distributions) {
    distributions.push_back(describe_distribution(distribution));
  }
  for (const material::Parameter& parameter : material.compiled.layout().parameters()) {
    parameters.push_back({{"path", parameter.path},
                          {"type", parameter.type->qualified_name()},
                          {"offset", parameter.offset},
                          {"words", parameter.words}});
  }
  return {{"name", material.compiled.name()}, {"hash", material.compiled.hash().text()},
          {"functions", functions},           {"distributions", distributions},
          {"parameters", parameters},         {"first_argument_word", material.first_argument_word},
          {"arguments", material.arguments}};
}

ManifestJson describe_series(const std::vector<ir::Value>& series) {
  constexpr std::array kGammas = {"default", "linear", "srgb"};
  ManifestJson list = ManifestJson::array();
  for (const ir::Value& value : series) {
    ManifestJson item = {{"number", list.size() + 1}};
    if (value.type()->is_resource()) {
      item["file"] = value.as_resource().file.string();
    } else {
      item["text"] = value.as_string();
    }
    if (value.type()->is_texture()) {
      item["type"] = value.type()->name;
      item["gamma"] = kGammas[static_cast<int>(value.as_resource().gamma)];
      item["selector"] = value.as_resource().selector;
    }
    list.push_back(std::move(item));
  }
  return list;
}

}  // namespace

std::string manifest_text(const std::string& target, const std::vector<LinkedMaterial>& materials,
                          const material::ResourceTable& resources, const backend::Code& code) {
  ManifestJson manifest = {{"format", kManifestFormat}, {"target", target}};
  for (const LinkedMaterial& material : materials) {
    manifest["materials"].push_back(describe_material(material));
  }
  manifest["textures"] = describe_series(resources.textures());
  manifest["light_profiles"] = describe_series(resources.light_profiles());
  manifest["measurements"] = describe_series(resources.measurements());
  manifest["strings"] = describe_series(resources.strings());
  manifest["read_only_words"] = code.read_only.size();
  return manifest.dump(2, ' ', false, ManifestJson::error_handler_t::replace) + '\n';
}

}  // namespace traxlab::app
