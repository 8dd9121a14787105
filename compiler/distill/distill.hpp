// Turns any material into one of a fixed model. docs/distilling.md describes the models.
//
//   const Distilled result = distill(compiled, Model("ue4"));
//   unit.add(result.parameters, "base_color");
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "compiler/distill/rewriter.hpp"
#include "compiler/material/compiled_material.hpp"

namespace traxlab::distill {

/// From the simplest: diffuse, diffuse_glossy, specular_glossy, ue4 and transmissive_pbr.
const std::vector<std::string>& model_names();

/// A rule set that defines the operator `fit` and the function `shape`. Copies share it, and
/// threads may share them.
class Model {
 public:
  /// `name` is one of `model_names` or a .rules file. The rules of `more` are tried before its own.
  /// Throws InputError.
  explicit Model(const std::string& name, const std::vector<std::filesystem::path>& more = {});

  const std::string& name() const { return name_; }
  const RuleSet& rules() const { return *rules_; }
  const ir::Function& fit() const { return *rules_->find("fit"); }
  const ir::Function& shape() const { return *rules_->find("shape"); }

 private:
  std::string name_;
  std::shared_ptr<const RuleSet> rules_;
};

struct ModelParameter {
  std::string name;  ///< its path in `Distilled::parameters`
  /// An operand of `Distilled::material` that it gives, such as "surface.scattering.base.tint".
  /// Empty if there is none: a layer of weight 0 is left out.
  std::string path;
};

/// Both materials keep the original's argument block.
struct Distilled {
  material::CompiledMaterial material;
  /// A struct that has every parameter of the model, whatever the original was.
  material::CompiledMaterial parameters;
  std::vector<ModelParameter> paths;
  /// Whether the original's BSDF had the model's shape already, and was kept.
  bool kept = false;
  std::vector<Step> steps;
};

/// Throws InputError if `original` is no material, or if it has a term that no rule matches.
Distilled distill(const material::CompiledMaterial& original, const Model& model);

/// The model's material for other `parameters`, such as baked ones. What is no parameter comes from
/// `original`.
Distilled with_parameters(const material::CompiledMaterial& original, const Model& model,
                          const material::CompiledMaterial& parameters);

}  // namespace traxlab::distill
