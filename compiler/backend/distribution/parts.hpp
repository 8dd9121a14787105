// A distribution function's DAG, as the parts that code is generated for.
#pragma once

#include <string>
#include <vector>

#include "compiler/material/dag.hpp"

namespace traxlab::backend {

/// What the layers and films above a part have made of the shading point.
struct Setting {
  const material::Node* normal = nullptr;  ///< as PartList::normal is; null for that one
  const material::Node* film = nullptr;    ///< a call of df::thin_film
  bool flipped = false;                    ///< an EDF's, on the back face

  auto operator<=>(const Setting&) const = default;
};

/// A node that is reached in several settings is a part for each.
struct Part {
  enum class Kind : std::uint8_t {
    kLobe,
    kModifier,
    kLayer,  ///< its last argument is the weight
    kMix,    ///< its arguments are the weights
    kSheen,  ///< the lobe, and the BSDF of its multiple scattering
    kChoice,
    kSides,  ///< the front face, and the back face if its argument is true
  };
  static constexpr int kBlack = -1;

  Kind kind = Kind::kLobe;
  std::string function;  ///< of ::df
  std::string path;
  int parent = -1;
  ir::Location location = {};
  Setting setting = {};
  /// In order, less distribution functions, handles and normals.
  material::Nodes arguments = {};
  std::vector<int> children = {};
  const material::Node* node = nullptr;  ///< that it was made from, if there is one
  /// For a layer, mix or sheen: a guess at each child's albedo, by which they are sampled.
  material::Nodes brightnesses = {};
  /// The name of a plain lobe in ::traxlab::lobes, which has what that means. Otherwise empty.
  std::string plain = {};
};

struct PartList {
  static constexpr std::size_t kMaxParts = 4096;

  const ir::Type* type = nullptr;
  /// The root is the first, and each parent precedes its children. Empty if it is black.
  std::vector<Part> all = {};
  /// Each part comes after all that hold it, and a lobe as early as it can.
  std::vector<int> order = {};
  bool may_transmit = false;
  /// For a BSDF, the state's: of unit length, and on the side of the geometry's.
  const material::Node* normal = nullptr;
};

// These make what further nodes they need in `scratch`. They throw InputError past kMaxParts.

/// Of the distribution function at that path.
PartList find_parts(material::Dag& scratch, const material::Node& node, const std::string& path);
/// Of both sides of a material.
PartList find_scattering(material::Dag& scratch, const material::Node& material);
/// Likewise, with each side's intensity.
PartList find_emission(material::Dag& scratch, const material::Node& material);

}  // namespace traxlab::backend
