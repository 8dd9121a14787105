// The expressions by which a baked material reads its textures.
#pragma once

#include <optional>

#include "compiler/distill/terms.hpp"
#include "workloads/baking/texture_file.hpp"

namespace traxlab::baking {

/// A file of textures, as a material reads it.
struct StoredImage {
  ir::Resource resource;
  PixelFormat format;
  bool has_mipmaps;
};

class LookUps {
 public:
  LookUps(material::Dag& dag, const Bake& bake);

  const material::Node* constant(const Texture& texture, const ir::Type* type);
  /// `first_channel` is given if the texture shares its file.
  const material::Node* look_up(const Texture& texture, const ir::Type* type,
                                const StoredImage& image, std::optional<int> first_channel);

  void set_location(ir::Location location) { terms_.set_location(location); }

 private:
  /// The arguments that every look-up of textures.rules begins with.
  material::Nodes arguments_for(const StoredImage& image, const Encoding& encoding);
  const material::Node* number(float value);
  const material::Node* pair(float x, float y);
  const material::Node* in_world(const material::Node* value, const Texture& texture);

  material::Dag& dag_;
  const Bake& bake_;
  distill::Terms terms_;
};

}  // namespace traxlab::baking
