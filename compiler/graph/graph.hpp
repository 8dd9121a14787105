// Graphs written in YAML: the material compiler's second front end. Link traxlab::graph.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/graph/library.hpp"
#include "compiler/graph/node.hpp"
#include "compiler/material/compile.hpp"
#include "compiler/mdl/loader.hpp"

namespace traxlab::graph {

struct LoadOptions {
  /// PATH=VALUE, such as "grain.scale=8" or "blur.state=blocking", as if the file said so.
  std::vector<std::string> settings = {};
  /// Stands in for the file's text, which then need not exist.
  std::optional<std::string> text = {};
};

struct LowerOptions {
  /// In class mode each value that the file gives is a parameter, unless it is a variation.
  material::CompileOptions compile = {.mode = material::Mode::kClass};
  /// Decides the nodes' states, and the values of whatever is animated.
  double time = 0;
  /// In class mode, makes parameters of the defaults too, so that an editor may change any.
  bool keep_defaults = false;
  /// Gives what the `as_color` node makes of the port. A material stays one.
  bool as_color = false;
  /// If it has fields, what they compute from parameters alone becomes further parameters. Only
  /// `Lowered::arguments_at` keeps those up to date.
  bool precomputes = false;
};

/// The output of a kHost node, which a parameter stands for in either mode. The host writes its
/// words into the argument block: until then they are zero.
struct HostInput {
  const Node* node = nullptr;
  bool previous = false;
  int parameter = 0;  ///< in the material's layout; its type is the node's
};

struct Lowered {
  /// Its `arguments` are those at the time asked for. It keeps the graph alive.
  material::CompiledMaterial material;
  std::vector<HostInput> host_inputs;

  /// The arguments at another time; or nothing, if a state or a compiled-in value differs then, so
  /// that the port has to be lowered again.
  std::optional<std::vector<ir::Value>> arguments_at(double time) const;

  /// For `arguments_at`: the parameters that follow the clock, and what was decided by it.
  struct Clocked;
  std::shared_ptr<const Clocked> clocked;
};

/// A checked graph. It never changes, and copies share it.
class Graph {
 public:
  /// Throws mdl::CompileError with every error in the file, or InputError if it cannot be read.
  static Graph load(const std::filesystem::path& file, mdl::Loader& loader,
                    const LoadOptions& options = {});

  /// Its file's, without the folder and the ending.
  const std::string& name() const;
  /// The types that its nodes may have, other than subgraphs.
  const NodeLibrary& library() const;

  /// In the order of the file, and then those of subgraphs.
  std::span<const Node* const> nodes() const;
  /// By `Node::name`; null if there is none.
  const Node* find(std::string_view name) const;
  /// "grain", "floor|grain.scale", "paint.color.bgr". Throws an InputError with choices.
  Port port(std::string_view path) const;
  /// What `output` names, or else the last node that nothing reads. Throws if there is none.
  Port output() const;
  /// Whether the file has an `output`.
  bool names_output() const;
  /// False for a file that has only subgraphs.
  bool has_output() const;

  /// Any port, as a DAG whose nodes' locations have the graph's nodes as their `part`.
  Lowered lower(const Port& port, const LowerOptions& options = {}) const;
  /// Likewise a call of the function, which must outlive it, with a port for each parameter.
  Lowered lower(const ir::Function& function, std::span<const Port> ports,
                const LowerOptions& options) const;
  /// Lowers every node, and throws for what only that can find, such as a varying value where a
  /// uniform one is needed.
  void check_all() const;
  /// Computed on the host. Throws, at the port's place, if it depends on the shading point or on a
  /// host node's output.
  ir::Value value(const Port& port, double time = 0) const;
  /// The node whose whole output the port is, or one for each element of a list, looking through
  /// inputs and subgraphs. What is a value, or passes a blocking node, is left out.
  std::vector<Port> links(const Port& port, double time = 0) const;

  /// The graph's file, and the graphs that it imports.
  const std::vector<std::filesystem::path>& files() const;
  const std::vector<mdl::Diagnostic>& warnings() const;

  struct Data;

 private:
  explicit Graph(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

  std::shared_ptr<const Data> data_;
};

/// As an instance of a definition, whose parameters are those of its block. Throws if it has host
/// inputs.
material::Instance as_instance(const Lowered& lowered);

/// Those that its attributes, or its result, are connected to; each once.
std::vector<const Node*> nodes_read_by(const Node& node);

/// Throws the mdl::CompileError that shows the place and its line.
[[noreturn]] void refuse(const Place& place, const std::string& cause);

/// Where the port's attribute is given, or else where its node is.
const Place& place_of(const Port& port);

/// Whether the name ends in .yaml or .yml, in any letter case.
bool is_graph_file(const std::filesystem::path& file);

/// GRAPH.yaml[::PATH] as its file and its path, which may be empty; nothing for any other source.
std::optional<std::pair<std::filesystem::path, std::string>> split_graph_source(
    const std::string& source);

}  // namespace traxlab::graph
