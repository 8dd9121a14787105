#include "compiler/backend/distribution/exports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "compiler/backend/print/record_printer.hpp"

namespace traxlab::backend {
namespace {

using material::Node;

/// In the order of DataRecord::of.
constexpr std::array kFunctionEndings = {"_evaluate", "_sample", "_pdf"};

/// An instance of a function that gives a distribution function has the field's default.
const Node* field_or(const material::CompiledMaterial& material, const char* field,
                     const Node& fallback) {
  return material.root()->type->is_material() ? material.at(field) : &fallback;
}

material::Nodes medium_of(const material::CompiledMaterial& material) {
  static material::Dag defaults;
  static const Node* const kNo = defaults.constant(ir::Value::of_bool(false));
  static const Node* const kOne = defaults.constant(
      ir::Value::of_parts(ir::color_type(), std::vector(3, ir::Value::of_float(1))));
  return {field_or(material, "ior", *kOne), field_or(material, "thin_walled", *kNo)};
}

/// Each once.
material::Nodes arguments_of(const std::vector<DistributionSource>& sources) {
  material::Nodes nodes;
  std::unordered_set<const Node*> seen;
  for (const DistributionSource& source : sources) {
    for (const material::Nodes& group : source.argument_groups()) {
      std::ranges::copy_if(group, std::back_inserter(nodes),
                           [&](const Node* node) { return seen.insert(node).second; });
    }
  }
  return nodes;
}

const Routine& whole(Pruner& pruner, const Routine& routine) {
  return pruner.prune(routine, Pruner::Mask(routine.results.size(), true)).routine;
}

}  // namespace

std::vector<std::string> DistributionExports::endings(
    const std::vector<DistributionRequest>& requests) {
  std::vector<std::string> all = {"_init"};
  for (const DistributionRequest& request : requests) {
    for (const char* ending : kFunctionEndings) all.push_back(request.infix + ending);
  }
  return all;
}

DistributionSource DistributionExports::make_source(const material::CompiledMaterial& material,
                                                    PartList parts, Distribution& description) {
  DistributionSource source = {std::move(parts), material.root()->location};
  description.type = source.parts.type;
  description.is_black = source.parts.all.empty();
  if (!description.is_black && description.type->is(ir::TypeKind::kBsdf)) {
    source.medium = medium_of(material);
    source.medium.push_back(source.parts.normal);
  }
  for (const Part& part : source.parts.all) {
    const std::string label = fmt::format("part{}_", part_count_++);
    description.parts.push_back({part.path, part.function, part.location, part.parent, label});
    source.names.push_back(label + (part.kind == Part::Kind::kChoice ? "choice" : part.function));
  }
  return source;
}

/// Null if the state's normal stays. The geometry has no say in hair or volumes.
const Routine* DistributionExports::lower_normal(const material::CompiledMaterial& material,
                                                 const ir::Type* type, const std::string& name) {
  const bool is_surface = type->is(ir::TypeKind::kBsdf) || type->is(ir::TypeKind::kEdf);
  const bool is_zero = program_.options().state[find_state_field("normal")] == StateAccess::kZero;
  if (!is_surface || is_zero || !material.root()->type->is_material()) return nullptr;
  const Node& normal = *material.at("geometry.normal");
  if (normal.calls("::state::normal")) return nullptr;
  return &program_.lower_entry(name + "_geometry_normal", normal, material.layout());
}

std::vector<Distribution> DistributionExports::add(const material::CompiledMaterial& material,
                                                   const std::string& name,
                                                   std::vector<DistributionRequest> requests) {
  std::vector<Distribution> descriptions;
  std::vector<DistributionSource> sources;
  for (DistributionRequest& request : requests) {
    const std::string stem = name + request.infix;
    descriptions.push_back({request.path, nullptr, name + "_init", stem + kFunctionEndings[0],
                            stem + kFunctionEndings[1], stem + kFunctionEndings[2]});
    sources.push_back(make_source(material, std::move(request.parts), descriptions.back()));
  }
  const TextResults cache(program_, material.layout(), arguments_of(sources),
                          name + "_text_results", material.root()->location);
  Group group = {name + "_init", lower_normal(material, descriptions[0].type, name),
                 &cache.routine()};
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const std::string stem = name + requests[i].infix;
    descriptions[i].text_results_wanted = cache.wanted();
    group.functions.push_back(
        {stem, sources[i].is_edf(), lower_distribution(program_, sources[i], cache, stem)});
  }
  groups_.push_back(std::move(group));
  return descriptions;
}

void DistributionExports::print(UnitPrinter& printer, Pruner& pruner) const {
  for (const Group& group : groups_) {
    const Routine* const normal = group.normal ? &whole(pruner, *group.normal) : nullptr;
    printer.add_distribution_entry(
        print_init_entry(printer, group.init, normal, whole(pruner, *group.cache)));
    for (const auto& [stem, is_edf, routines] : group.functions) {
      const std::array sources = {routines.evaluate, routines.sample, routines.evaluate};
      for (std::size_t i = 0; i < sources.size(); ++i) {
        const bool is_pdf = i + 1 == sources.size();
        Pruner::Mask wanted(sources[i]->results.size(), !is_pdf);
        wanted.back() = true;
        const Pruner::Pruned& pruned = pruner.prune(*sources[i], wanted);
        printer.add_distribution_entry(print_record_entry(printer, stem + kFunctionEndings[i],
                                                          DataRecord::of(is_edf)[i], pruned.routine,
                                                          pruned.used_parameters));
      }
    }
  }
}

}  // namespace traxlab::backend
