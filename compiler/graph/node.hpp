// The nodes of a checked graph. docs/graphs.md has the format that they are read from.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/graph/animation.hpp"
#include "compiler/ir/function.hpp"

namespace traxlab::graph {

struct Node;

/// Where something is written.
struct Place {
  ir::Location location;
  std::uint32_t begin = 0;  ///< bytes of the file's text, which has no byte-order mark
  std::uint32_t end = 0;
};

/// A node's output or one of its attributes, or a part of either: what `$a.b.xy` names.
struct Port {
  static constexpr int kOutput = -1;
  /// In a swizzle, beside the numbers of components.
  static constexpr int kZero = -1;
  static constexpr int kOne = -2;

  const Node* node = nullptr;
  int attribute = kOutput;
  std::vector<int> members = {};  ///< fields, elements or columns, each of the one before
  std::vector<int> swizzle = {};  ///< then these components, unless it is empty
  bool previous = false;          ///< `@previous`: of the frame before, so it closes no cycle

  const ir::Type* type() const;
};

/// What an attribute, or a part of one, is given.
struct Source {
  enum class Kind : std::uint8_t {
    kDefault,     ///< nothing: the declaration's default
    kValue,       ///< `keys`, which has one unless it is animated
    kConnection,  ///< `from`, converted to `type`
    kParts,       ///< `parts`; those of a vector or colour may have several components each
  };

  Kind kind = Kind::kDefault;
  const ir::Type* type = nullptr;
  Place place = {};
  Animation keys = {};
  std::string argument = {};  ///< of a kValue: its path in an argument block, such as "grain.scale"
  Port from = {};
  std::vector<Source> parts = {};
};

struct Attribute {
  /// `color.gr: ...`, which replaces those components or that field of the whole.
  struct Override {
    std::vector<int> components;
    Source source;
  };

  std::string name;
  const ir::Type* type = nullptr;             ///< an array's has its size
  const ir::Variable* declaration = nullptr;  ///< with the default and the annotations
  Source source = {};
  std::vector<Override> overrides = {};

  bool is_given() const { return source.kind != Source::Kind::kDefault || !overrides.empty(); }
  /// Its value is compiled in, so changing it makes new code.
  bool is_variation() const;
};

enum class State : std::uint8_t { kNormal, kHasNoEffect, kBlocking };

struct Subgraph;

struct Node {
  enum class Kind : std::uint8_t {
    kFunction,  ///< calls `function`, an MDL function or material
    kHost,      ///< `function` is only a signature, marked `hosted()`: a pass, a light, an object
    kCode,      ///< `function` is its code; each `$|...$` is an attribute
    kSubgraph,  ///< its attributes are the subgraph's inputs
    kInput,     ///< gives its one attribute, or, if it has none, the argument of a shared subgraph
    kTime,
  };

  /// "grain"; inside a subgraph "floor|grain"; written in place as an attribute, "paint/color".
  std::string name;
  Kind kind = Kind::kFunction;
  std::string type_name;  ///< as written: "noise", "::base::file_texture", "code"
  Place place;
  const ir::Function* function = nullptr;
  const ir::Type* type = nullptr;  ///< of its output
  std::vector<Attribute> attributes;
  const Node* parent = nullptr;  ///< the kSubgraph node that it was expanded from

  /// Of a kSubgraph: the output among the nodes expanded for it, or among those of `shared`.
  Source result;
  const Subgraph* shared = nullptr;

  Animation states;               ///< of ints; empty if it is always normal
  std::optional<ir::Value> last;  ///< the output that hasNoEffect keeps, if the file has it
  std::optional<std::array<float, 2>> position;  ///< `at`: where an editor draws it
  bool is_in_shared = false;  ///< in a Subgraph's body, where only its uses can lower it
  std::size_t index = 0;      ///< in `Graph::nodes`

  State state_at(double time) const;
  /// When its output was last computed: `time` itself, unless it then has no effect.
  double computed_at(double time) const;

  Port output() const { return {this}; }
  /// Null if it has none of that name.
  const Attribute* find(std::string_view attribute) const;
  /// The attribute must exist.
  Port port(std::string_view attribute) const;
};

/// A hosted node that gives a texture.
bool is_pass(const Node& node);

/// A large subgraph with several uses. It is compiled once, as a function.
struct Subgraph {
  std::string name;
  std::vector<const Node*> inputs;  ///< kInput nodes without an attribute
};

}  // namespace traxlab::graph
