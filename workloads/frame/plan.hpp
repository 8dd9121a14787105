// What one frame is made of: its passes in order, with everything that each needs. The planner
// makes it from the graph, and the renderer turns it into memory and launches.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/graph/node.hpp"
#include "compiler/material/compiled_material.hpp"
#include "workloads/frame/transform.hpp"
#include "workloads/programs/passes/pass_format.hpp"
#include "workloads/scene/mesh.hpp"

namespace traxlab::frame {

/// Code whose parameters are numbered in order of use. Kernels of one `hash` share a function.
struct Kernel {
  material::CompiledMaterial code;
  std::string hash;
  /// The graph's node for each node of the code, so that a shared function's cost finds its user.
  std::vector<std::string> parts;
  bool is_one_sided = false;              ///< of a model's material
  const material::Node* alpha = nullptr;  ///< of a shader; null if it has none
};

/// A word of an argument block that a pass or an object gives.
struct HostWord {
  std::uint32_t bits = 0;
  std::string target = {};  ///< unless it is empty, the word is the number of this texture
  bool previous = false;    ///< as the frame before left it
};

/// A kernel with one frame's arguments.
struct KernelCall {
  const Kernel* kernel = nullptr;
  std::vector<ir::Value> arguments;
  std::vector<std::pair<std::uint32_t, HostWord>> host_words = {};  ///< by offset

  /// Whether a shader's alpha, or a material's cutout, can be below 1 anywhere.
  bool may_be_clear() const;
};

struct Target {
  std::string name;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t faces = 1;
  pass_format::Format format = pass_format::Format::kFloats;
  /// Targets that are never needed at once may name the same storage. Empty for one's own.
  std::string storage = {};

  std::uint64_t texels() const { return std::uint64_t{width} * height * faces; }
  std::uint32_t texel_words() const { return format == pass_format::Format::kFloats ? 4 : 1; }
};

/// An object's triangles, in the world.
struct Placement {
  const graph::Node* node = nullptr;
  const scene::Mesh* mesh = nullptr;
  Transform to_world;
  int transfer_rays = 0;
  /// Unless it is empty, the target with the points at which the mesh is copied, and their number.
  std::string points = {};
  std::uint32_t copies = 1;
  /// Their positions and radii, which are known only once that has been filled.
  std::vector<std::array<float, 4>> places = {};

  bool operator==(const Placement&) const = default;
};

/// A raymarch_field. The renderer fills in its record's calls and surface.
struct DrawnField {
  const graph::Node* node = nullptr;
  Transform to_world;
  pass_format::Field record = {};
  KernelCall step = {};
  /// Its `field_look`, and its shader or material; no kernels where only shapes matter.
  KernelCall tint = {};
  KernelCall look = {};
};

/// What a pass draws. Layers of the same placements share one BVH, whatever their looks.
struct Drawing {
  std::vector<Placement> placements;
  /// For each placement, one for each material of its mesh; a shadow needs only those
  /// that may be clear, and the rest then have no kernel.
  std::vector<KernelCall> looks;
  std::vector<DrawnField> fields;
};

struct Pass {
  std::string name;                   ///< "post[3]" for a step of a stack
  std::string type;                   ///< "camera", or an effect's type
  const graph::Node* node = nullptr;  ///< is charged what no other node is; may be null
  /// The kind, the view and the counts. The renderer fills in the addresses.
  pass_format::Pass record = {};
  Target target = {};  ///< has no texels if the pass fills something else
  std::optional<Target> depth = {};
  KernelCall kernel = {};
  std::vector<KernelCall> lights = {};
  Drawing drawing = {};
  /// The points that it starts from, if any. Its own name stands for the frame before.
  std::string points = {};
};

struct Plan {
  std::vector<Pass> passes;
  /// What a screen would run if its source did not fit it. Linked anyway, so that no size compiles.
  KernelCall spare;
  /// The picture: a target, or black if it has no name.
  Target output;
  /// Whether it reads what earlier frames left.
  bool remembers = false;
};

}  // namespace traxlab::frame
