#include "workloads/shading/scene_materials.hpp"

#include <fnmatch.h>

#include <map>
#include <set>

#include "compiler/graph/graph.hpp"
#include "compiler/material/source.hpp"
#include "support/choices.hpp"
#include "support/error.hpp"
#include "support/named_file.hpp"
#include "workloads/scene/mtl_to_pbr.hpp"
#include "workloads/shading/pbr_instance.hpp"

namespace traxlab::shading {
namespace {

std::string binding_name(const scene::Material& material) {
  return material.name.empty() ? "default" : material.name;
}

/// Names hold brackets and question marks often enough that only the star is special.
bool names_material(const Binding& binding, const std::string& name) {
  std::string pattern;
  for (const char letter : binding.name)
    pattern += letter == '*' ? std::string("*") : std::string{'\\', letter};
  return binding.name == name || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

void refuse_unknown_names(const scene::Mesh& mesh, const std::vector<Binding>& bindings) {
  std::set<std::string> names;
  for (const scene::Material& material : mesh.materials) names.insert(binding_name(material));
  for (const Binding& binding : bindings) {
    const auto matches = [&](const std::string& name) { return names_material(binding, name); };
    if (std::ranges::any_of(names, matches)) continue;
    throw InputError(
        binding.origin + ": " +
        unknown_choice_message("material", binding.name, {names.begin(), names.end()}));
  }
}

/// What the bindings name. Each is loaded once, however many materials it matches.
struct Bound {
  std::map<const Binding*, material::Definition> definitions;
  std::vector<mdl::Diagnostic> warnings;
};

material::Definition bound_definition(const Binding& binding, mdl::Loader& loader, Bound& bound) {
  const auto named = graph::split_graph_source(binding.source);
  if (!named) return material::definition_at(binding.source, loader, binding.folder);
  const graph::Graph graph =
      graph::Graph::load(named_file(binding.folder, named->first.native()), loader);
  std::ranges::copy(graph.warnings(), std::back_inserter(bound.warnings));
  const graph::Port port = named->second.empty() ? graph.output() : graph.port(named->second);
  return graph::as_instance(graph.lower(port)).definition();
}

material::Instance bound_instance(const Binding& binding, mdl::Loader& loader, Bound& bound) {
  try {
    if (!bound.definitions.contains(&binding)) {
      bound.definitions.emplace(&binding, bound_definition(binding, loader, bound));
    }
    const material::Definition& definition = bound.definitions.at(&binding);
    if (!definition.function().is_material()) {
      throw InputError(definition.name() + " is not a material");
    }
    return material::Instance(definition);
  } catch (const mdl::CompileError&) {
    throw;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", binding.origin, error.what()));
  }
}

/// What is left at its default is compiled in, so a feature that is not used costs nothing. So are
/// zeros given to the glTF material's `specular`, which leave it a plain diffuse one.
material::CompiledMaterial compile_for_scene(const material::Instance& instance) {
  material::CompileOptions options{.mode = material::Mode::kClass, .fold_switches = true};
  const bool is_pbr = instance.definition().name() == "::traxlab::gltf::pbr";
  for (const ir::Variable* parameter : instance.definition().function().parameters) {
    const std::optional<material::Argument>& given = instance.given()[parameter->index];
    if (!given ||
        (is_pbr && parameter->name == "specular" && given->value() == ir::Value::of_float(0))) {
      options.fold.push_back(parameter->name);
    }
  }
  return material::compile(instance, options);
}

bool is_unlit(const material::Definition& definition) {
  const ir::Annotation* usage =
      ir::find_annotation(definition.function().annotations, "::anno::usage");
  return usage != nullptr && usage->arguments[0].as_string() == "unlit";
}

SceneMaterial scene_material(const scene::Material& source, bool is_used,
                             const std::vector<Binding>& bindings, mdl::Loader& loader,
                             Bound& bound) {
  const std::string name = binding_name(source);
  const Binding* replacement = nullptr;
  std::vector<const Binding*> edits;
  for (const Binding& binding : bindings) {
    if (!names_material(binding, name)) continue;
    if (!binding.source.empty()) {
      replacement = &binding;
      edits.clear();
    }
    edits.push_back(&binding);
  }
  const std::shared_ptr<const scene::Pbr> pbr =
      source.pbr && is_used ? source.pbr : scene::mtl_to_pbr(source);
  const bool is_own = replacement == nullptr;
  material::Instance instance =
      is_own ? pbr_instance(*pbr, loader) : bound_instance(*replacement, loader, bound);
  for (const Binding* edit : edits) {
    // '*:dye=...' is not meant for the grey material that no face has.
    if (!is_used && edit->name != name) continue;
    for (const std::string& assignment : edit->arguments) {
      material::assign(instance, assignment, loader, edit->origin, edit->folder);
    }
  }
  return {name,
          instance,
          compile_for_scene(instance),
          is_used,
          is_own && !pbr->is_double_sided && !pbr->has_volume,
          is_unlit(instance.definition())};
}

int texture_spaces_of(const scene::Mesh& mesh) {
  if (!mesh.opacities.values.empty()) return 4;
  if (!mesh.colors.values.empty()) return 3;
  return mesh.second_texture_coordinates.values.empty() ? 1 : 2;
}

}  // namespace

SceneMaterials scene_materials(const scene::Mesh& mesh, const std::vector<Binding>& bindings,
                               mdl::Loader& loader) {
  refuse_unknown_names(mesh, bindings);
  std::vector<bool> is_used(mesh.materials.size());
  for (const scene::Triangle& triangle : mesh.triangles) is_used[triangle.material] = true;
  SceneMaterials result{{}, texture_spaces_of(mesh)};
  Bound bound;
  for (std::size_t i = 0; i < mesh.materials.size(); ++i) {
    result.materials.push_back(
        scene_material(mesh.materials[i], is_used[i], bindings, loader, bound));
  }
  result.warnings = std::move(bound.warnings);
  return result;
}

}  // namespace traxlab::shading
