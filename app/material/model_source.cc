#include "app/material/model_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/console/terminal.hpp"
#include "compiler/material/mdl_text.hpp"
#include "support/choices.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workloads/scene/scene.hpp"
#include "workloads/shading/scene_materials.hpp"

namespace traxlab::app {
namespace {

/// The file, and the name that follows it.
std::optional<std::pair<std::string, std::string>> split_model_source(const std::string& source) {
  const std::string text = lower_case(source) + "::";
  for (const std::string_view ending : {".gltf::", ".glb::", ".obj::"}) {
    const std::size_t place = text.find(ending);
    if (place == std::string::npos) continue;
    const std::size_t name = place + ending.size();
    return std::pair(source.substr(0, name - 2), source.substr(std::min(name, source.size())));
  }
  return std::nullopt;
}

}  // namespace

material::CompiledMaterial ModelMaterial::named(const material::CompiledMaterial& compiled) const {
  std::string identifier = name;
  std::ranges::replace_if(
      identifier, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  if (!material::is_identifier(identifier)) identifier = "material_" + identifier;
  auto dag = std::make_unique<material::Dag>();
  for (const auto& module : compiled.modules()) dag->keep(module);
  const material::Node* const root = dag->rewrite(compiled.root());
  return {identifier, std::move(dag), root, compiled.layout(), compiled.arguments()};
}

std::optional<ModelMaterial> material_in_model(const std::string& source, mdl::Loader& loader) {
  const auto named = split_model_source(source);
  if (!named) return std::nullopt;
  const auto& [file, name] = *named;
  scene::LoadReport report;
  const scene::Mesh mesh = scene::read_model(file, report, /*map_textures=*/false);
  for (const std::string& warning : report.warnings) print_warning(warning);

  std::vector<shading::SceneMaterial> all = shading::scene_materials(mesh, {}, loader).materials;
  std::erase_if(all, [](const shading::SceneMaterial& one) { return !one.is_used; });
  if (all.empty()) throw InputError(file, "it has no faces, and so no material");
  std::vector<std::string> names;
  for (const shading::SceneMaterial& one : all) {
    if (one.name == name || (name.empty() && all.size() == 1)) {
      return ModelMaterial{one.name, one.instance, report.files};
    }
    names.push_back(one.name);
  }
  throw InputError(file, name.empty() ? fmt::format("name one of its materials, as {}::NAME: {}",
                                                    file, fmt::join(names, ", "))
                                      : unknown_choice_message("material", name, names));
}

}  // namespace traxlab::app
