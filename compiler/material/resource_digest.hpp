#pragma once

#include "compiler/material/digest.hpp"
#include "compiler/material/resource_table.hpp"

namespace traxlab::material {

/// Equal for tables that give the same numbers to the same things. It reads no file.
inline Digest digest_of(const ResourceTable& table) {
  Digests digests;
  DigestBuilder digest;
  for (const auto* series :
       {&table.textures(), &table.light_profiles(), &table.measurements(), &table.strings()}) {
    digest.add(series->size());
    for (const ir::Value& value : *series) {
      digest.add(digests.of(value));
      if (value.type()->is_resource() && value.as_resource().contents) {
        digest.add(*value.as_resource().contents);
      }
    }
  }
  return digest.finish();
}

}  // namespace traxlab::material
