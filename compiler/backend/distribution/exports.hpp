#pragma once

#include <string>
#include <vector>

#include "compiler/backend/distribution/routines.hpp"
#include "compiler/backend/link_unit.hpp"
#include "compiler/backend/print/unit_printer.hpp"
#include "compiler/backend/scalar/prune.hpp"

namespace traxlab::backend {

struct DistributionRequest {
  std::string infix;  ///< of its functions' names: "_bsdf"
  std::string path;
  PartList parts;
};

/// The distribution functions of a link unit.
class DistributionExports {
 public:
  explicit DistributionExports(Program& program) : program_(program) {}

  /// What `add` puts after the name, for each function.
  static std::vector<std::string> endings(const std::vector<DistributionRequest>& requests);

  /// They are of one material, and share one init.
  std::vector<Distribution> add(const material::CompiledMaterial& material, const std::string& name,
                                std::vector<DistributionRequest> requests);
  void print(UnitPrinter& printer, Pruner& pruner) const;

 private:
  struct Functions {
    std::string stem;
    bool is_edf;
    DistributionRoutines routines;
  };
  struct Group {
    std::string init;
    const Routine* normal = nullptr;
    const Routine* cache = nullptr;
    std::vector<Functions> functions = {};
  };

  DistributionSource make_source(const material::CompiledMaterial& material, PartList parts,
                                 Distribution& description);
  const Routine* lower_normal(const material::CompiledMaterial& material, const ir::Type* type,
                              const std::string& name);

  Program& program_;
  std::vector<Group> groups_;
  int part_count_ = 0;
};

}  // namespace traxlab::backend
