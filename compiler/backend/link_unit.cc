#include "compiler/backend/link_unit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "compiler/backend/distribution/exports.hpp"
#include "compiler/backend/lower/program.hpp"
#include "compiler/backend/print/unit_printer.hpp"
#include "compiler/backend/scalar/prune.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"

namespace traxlab::backend {
namespace {

constexpr std::size_t kPathsSuggested = 12;

/// A shared distribution function is listed under its first path only.
void collect_paths(const material::Node& node, const std::string& path,
                   std::unordered_set<const material::Node*>& seen,
                   std::vector<std::string>& paths) {
  if (!node.type->declarative) {
    const bool is_named = node.type->is_resource() || node.type->is(ir::TypeKind::kString);
    if (!is_named && material::word_count(node.type) != 0) paths.push_back(path);
    return;
  }
  if (!seen.insert(&node).second) return;
  for (std::size_t i = 0; i < node.operands.size(); ++i) {
    collect_paths(*node.operand(i), (path.empty() ? "" : path + ".") + node.operand_name(i), seen,
                  paths);
  }
}

std::string definition_name(const material::CompiledMaterial& material) {
  return material.name().substr(material.name().rfind(':') + 1);
}

[[noreturn]] void refuse_declarative(const material::Node& node, std::string_view path) {
  std::unordered_set<const material::Node*> seen;
  std::vector<std::string> paths;
  collect_paths(node, std::string(path), seen, paths);
  if (paths.size() > kPathsSuggested) {
    paths.resize(kPathsSuggested);
    paths.emplace_back("...");
  }
  throw InputError(fmt::format("'{}' is a {}, not a texturing function{}{}", path, node.type->name,
                               paths.empty() ? "" : ". Within it: ", fmt::join(paths, ", ")));
}

}  // namespace

struct LinkUnit::Parts {
  explicit Parts(CodeOptions chosen) : options(std::move(chosen)), program(options, resources) {}

  /// A name that is free with each of the endings.
  std::string choose_name(const std::string& given, const std::string& description,
                          const std::vector<std::string>& endings = {""}) const;
  std::vector<Distribution> add(const material::CompiledMaterial& material, const std::string& name,
                                std::vector<DistributionRequest> requests);
  EntryPoint add(EntryPoint entry, const Routine& routine);

  CodeOptions options;
  material::ResourceTable resources;
  Program program;
  Pruner pruner;
  std::vector<material::CompiledMaterial> materials;
  std::vector<material::Definition> functions;
  std::vector<EntryPoint> entries;
  std::vector<const Routine*> routines;  // one for each entry
  std::vector<Distribution> distributions;
  DistributionExports exports = DistributionExports(program);
  std::set<std::string> names;
};

std::string LinkUnit::Parts::choose_name(const std::string& given, const std::string& description,
                                         const std::vector<std::string>& endings) const {
  const auto clash = [&](const std::string& name) {
    return std::ranges::find_if(endings,
                                [&](const auto& end) { return names.contains(name + end); });
  };
  if (given.empty()) {
    const std::string stem = identifier_from(description);
    std::string name = stem;
    for (int copy = 2; clash(name) != endings.end(); ++copy)
      name = fmt::format("{}_{}", stem, copy);
    return name;
  }
  if (identifier_from(given) != given) {
    throw InputError(
        fmt::format("{} cannot name a function: use letters and digits joined by single "
                    "underscores, and start with neither a digit, gl_ nor mdl_",
                    ir::quote(given)));
  }
  if (const auto ending = clash(given); ending != endings.end()) {
    throw InputError(fmt::format("two functions are named {}{}", given, *ending));
  }
  return given;
}

EntryPoint LinkUnit::Parts::add(EntryPoint entry, const Routine& routine) {
  if (routine.results.empty()) {
    throw InputError(fmt::format("a {} holds nothing to compute", entry.type->name));
  }
  names.insert(entry.name);
  routines.push_back(&routine);
  return entries.emplace_back(std::move(entry));
}

std::vector<Distribution> LinkUnit::Parts::add(const material::CompiledMaterial& material,
                                               const std::string& name,
                                               std::vector<DistributionRequest> requests) {
  const std::vector<std::string> endings = DistributionExports::endings(requests);
  const std::string what = requests.size() == 1 ? requests[0].path : "";
  const std::string chosen = choose_name(name, definition_name(material) + " " + what, endings);
  materials.push_back(material);
  std::vector<Distribution> added = exports.add(material, chosen, std::move(requests));
  for (const std::string& ending : endings) names.insert(chosen + ending);
  distributions.insert(distributions.end(), added.begin(), added.end());
  return added;
}

LinkUnit::LinkUnit(const CodeOptions& options) : parts_(std::make_unique<Parts>(options)) {
  if (options.texture_spaces < 1 || options.texture_spaces > CodeOptions::kMaxTextureSpaces) {
    throw InputError(
        fmt::format("there must be 1 to {} texture spaces", CodeOptions::kMaxTextureSpaces));
  }
  if (options.text_results < 0 || options.text_results > CodeOptions::kMaxTextResults) {
    throw InputError(
        fmt::format("there must be 0 to {} text results", CodeOptions::kMaxTextResults));
  }
}

LinkUnit::LinkUnit(LinkUnit&& other) noexcept = default;
LinkUnit::~LinkUnit() = default;

EntryPoint LinkUnit::add(const material::CompiledMaterial& material, std::string_view path,
                         const std::string& name) {
  const material::Node& node = *material.at(path);
  if (node.type->declarative) refuse_declarative(node, path);
  // With "value" after it, the name of a function is neither a keyword nor the C library's.
  const std::string chosen = parts_->choose_name(
      name, fmt::format("{} {}", definition_name(material), path.empty() ? "value" : path));
  parts_->materials.push_back(material);
  return parts_->add({chosen, std::string(path), node.type},
                     parts_->program.lower_entry(chosen, node, material.layout()));
}

EntryPoint LinkUnit::add(const material::Definition& function, const std::string& name) {
  const ir::Function& definition = function.function();
  if (definition.is_generic()) {
    throw InputError(fmt::format("{} takes an array of any size, so its inputs have no layout",
                                 function.name()));
  }
  EntryPoint entry = {parts_->choose_name(name, definition.name + " value"), "", definition.result};
  for (const ir::Variable* parameter : definition.parameters) {
    entry.inputs.push_back(parameter->type);
  }
  parts_->functions.push_back(function);
  return parts_->add(entry, parts_->program.lower_entry(entry.name, definition));
}

Distribution LinkUnit::add_distribution(const material::CompiledMaterial& material,
                                        std::string_view path, const std::string& name) {
  const material::Node& node = *material.at(path);
  if (!node.type->is_distribution()) {
    throw InputError(
        fmt::format("'{}' is a {}, not a distribution function", path, node.type->name));
  }
  material::Dag scratch;
  const std::string whole(path);
  return parts_->add(material, name, {{"", whole, find_parts(scratch, node, whole)}})[0];
}

Surface LinkUnit::add_surface(const material::CompiledMaterial& material, const std::string& name) {
  const material::Node& root = *material.root();
  if (!root.type->is_material()) {
    throw InputError(fmt::format("{} is a function, so it has no surface", material.name()));
  }
  material::Dag scratch;
  std::vector<Distribution> both =
      parts_->add(material, name,
                  {{"_bsdf", "surface.scattering", find_scattering(scratch, root)},
                   {"_edf", "surface.emission", find_emission(scratch, root)}});
  return {std::move(both[0]), std::move(both[1])};
}

const std::vector<EntryPoint>& LinkUnit::entry_points() const { return parts_->entries; }
const std::vector<Distribution>& LinkUnit::distributions() const { return parts_->distributions; }
const CodeOptions& LinkUnit::options() const { return parts_->options; }
material::ResourceTable& LinkUnit::resources() { return parts_->resources; }

Code LinkUnit::generate(Language language) {
  const std::string hash = content_hash(fmt::to_string(fmt::join(parts_->names, " ")));
  UnitPrinter printer(parts_->program, language, "_" + hash.substr(0, 6));
  for (std::size_t i = 0; i < parts_->entries.size(); ++i) {
    const Routine& routine = *parts_->routines[i];
    const Pruner::Pruned& pruned =
        parts_->pruner.prune(routine, Pruner::Mask(routine.results.size(), true));
    printer.add_entry(parts_->entries[i], pruned.routine, pruned.used_parameters);
  }
  parts_->exports.print(printer, parts_->pruner);
  return printer.finish();
}

std::vector<std::string> texturing_paths(const material::CompiledMaterial& material) {
  std::unordered_set<const material::Node*> seen;
  std::vector<std::string> paths;
  collect_paths(*material.root(), "", seen, paths);
  return paths;
}

}  // namespace traxlab::backend
