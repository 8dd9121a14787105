// The materials that tests and benchmarks go through.
#pragma once

#include <algorithm>
#include <filesystem>
#include <vector>

#include "compiler/material/instance.hpp"
#include "compiler/mdl/loader.hpp"
#include "support/data_directory.hpp"

namespace traxlab::test {

/// With zeros for the parameters that have no default.
inline material::Instance completed(const material::Definition& definition) {
  material::Instance instance(definition);
  for (const ir::Variable* parameter : definition.function().parameters) {
    if (parameter->default_value != nullptr) continue;
    const ir::Type* type = parameter->type;
    instance.set(
        parameter->name,
        ir::Value::zero(type->is_deferred_array() ? ir::array_type(type->element, 2) : type));
  }
  return instance;
}

/// Every exported material of the MDL files under `folder`, in the order of their names.
inline void add_materials_under(const std::filesystem::path& folder,
                                const std::filesystem::path& search_path,
                                std::vector<material::Instance>& found) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == ".mdl") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  mdl::Loader loader({search_path});
  for (const std::filesystem::path& file : files) {
    for (const material::Definition& one : material::exported_materials(loader.load_file(file))) {
      found.push_back(completed(one));
    }
  }
}

inline std::vector<material::Instance> corpus_materials(const std::filesystem::path& corpus) {
  std::vector<material::Instance> found;
  add_materials_under(corpus / "sdk/examples", corpus / "sdk/examples/mdl", found);
  add_materials_under(corpus / "materialx", corpus / "materialx/source/MaterialXGenMdl/mdl", found);
  add_materials_under(corpus / "gatling", corpus / "gatling/src/gi/mdl", found);
  return found;
}

/// Those of traxlab's library, and its examples.
inline std::vector<material::Instance> own_materials() {
  std::vector<material::Instance> found;
  for (const char* folder : {"compiler/library/traxlab", "workloads/examples/materials"}) {
    add_materials_under(data_directory() / folder,
                        data_directory() / "workloads/examples/materials", found);
  }
  return found;
}

}  // namespace traxlab::test
