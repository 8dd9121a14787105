#pragma once

#include <functional>

#include "tests/compiler/material/known_materials.hpp"
#include "tests/support/mdl_corpus.hpp"

namespace traxlab::test {

/// Every exported material of the production files. Returns how many there are.
inline int for_each_corpus_material(const std::function<void(const material::Instance&)>& check) {
  const std::vector<material::Instance> instances = corpus_materials(mdl_corpus());
  for (const material::Instance& instance : instances) {
    SCOPED_TRACE(instance.definition().name());
    EXPECT_NO_THROW(check(instance));
  }
  return static_cast<int>(instances.size());
}

}  // namespace traxlab::test
