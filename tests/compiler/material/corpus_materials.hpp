#pragma once

#include <functional>

#include "compiler/material/instance.hpp"
#include "compiler/mdl/loader.hpp"
#include "tests/support/mdl_corpus.hpp"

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

/// Every exported material of the production files. Returns how many there are.
inline int for_each_corpus_material(const std::function<void(const material::Instance&)>& check) {
  namespace fs = std::filesystem;
  const std::pair<const char*, const char*> kFolders[] = {
      {"sdk/examples", "sdk/examples/mdl"},
      {"materialx", "materialx/source/MaterialXGenMdl/mdl"},
      {"gatling", "gatling/src/gi/mdl"}};
  int count = 0;
  for (const auto& [folder, search_path] : kFolders) {
    mdl::Loader loader({mdl_corpus() / search_path});
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator(mdl_corpus() / folder)) {
      const fs::path& file = entry.path();
      if (file.extension() != ".mdl") continue;
      for (const material::Definition& definition :
           material::exported_materials(loader.load_file(file))) {
        SCOPED_TRACE(definition.name());
        EXPECT_NO_THROW(check(completed(definition)));
        ++count;
      }
    }
  }
  return count;
}

}  // namespace traxlab::test
