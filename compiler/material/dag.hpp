// The material DAG: expressions in which equal means identical.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/ir/evaluate.hpp"
#include "compiler/ir/module.hpp"
#include "compiler/material/digest.hpp"

namespace traxlab::material {

/// An ir::Expr whose operands are Nodes. What each kind means here:
///
///   kConstant   never a struct or array that holds a distribution function: those are kConstruct.
///               `bsdf()` is a constant.
///   kVariable   a parameter of a class-compiled material. `variable->name` is its path, such as
///               "ru.a", and `variable->index` its place in the ArgumentLayout.
///   kOperation  never of constants alone. A kSelect never gives a struct of distribution functions
///               (each field has its own), but may give a bsdf, edf or vdf.
///   kCall       of an external function (df::tint, state::normal) or of one with a body. The
///               function is specialized already, and is never a material.
///
/// A node may be an operand of many others, and `depth` has no limit: go through `post_order`, and
/// do not recurse. `location` is that of the first expression that gave the node.
struct Node : ir::Expr {
  Digest digest;
  /// It calls a varying function, here or below, so it can differ between shading points.
  bool varying = false;

  const Node* operand(std::size_t index) const { return static_cast<const Node*>(operands[index]); }
  bool is_parameter() const { return kind == ir::ExprKind::kVariable; }
  bool is_call() const { return kind == ir::ExprKind::kCall; }
  /// Whether it calls that function, such as "::df::tint", in any overload.
  bool calls(std::string_view qualified_name) const;

  /// The operand's step in a path: a parameter, a field, an element's number, `a` and `b` for an
  /// operator, `of` and `index` for a member, and `cond`, `true_exp` and `false_exp` for ?:.
  std::string operand_name(std::size_t index) const;
  /// Null if it has none of that name.
  const Node* operand(std::string_view name) const;
};

/// A distribution function, or a struct or array that holds one.
bool is_declarative(const ir::Type* type);

/// The name of a compound's part in a path: its field, x, y, z or w, or else its number.
std::string part_name(const ir::Type* type, int index);
/// The reverse, which also takes a vector's parts by number; -1 if there is none.
int part_index(const ir::Type* type, std::string_view name);
/// `Node::operand_name` for an operation that gives `type`.
std::string operand_name(ir::Op op, const ir::Type* type, std::size_t index);

using Nodes = std::vector<const Node*>;

/// Each node that the roots reach, once, and after its operands.
Nodes post_order(std::span<const Node* const> roots);
inline Nodes post_order(const Node* root) { return post_order(std::span(&root, 1)); }

/// The node's value, where `arguments` has one for each parameter. Nothing if it needs a
/// distribution function, or an external one that `options` does not answer.
std::optional<ir::Value> evaluate(const Node* node, std::span<const ir::Value> arguments = {},
                                  const ir::EvaluationOptions& options = {});

/// Makes nodes and owns them. Asking twice gives the same node, and what is asked for comes back
/// simplified: constants are folded and dead branches dropped. No simplification changes a bit of
/// a result. For one thread at a time. Throws InputError past `kMaxNodes`.
class Dag {
 public:
  static constexpr std::size_t kMaxNodes = 1'000'000;

  Dag();
  Dag(const Dag&) = delete;
  Dag& operator=(const Dag&) = delete;
  ~Dag();

  /// Types and functions in nodes must outlive the Dag; this sees to it for a module's.
  void keep(std::shared_ptr<const ir::Module> module);
  const std::vector<std::shared_ptr<const ir::Module>>& modules() const { return modules_; }

  /// Nodes made from now on that have no part get this one's. Those without a place get its place
  /// too, and with `hides_places` all do.
  void set_origin(ir::Location origin, bool hides_places = false);

  const Node* constant(const ir::Value& value, ir::Location location = {});
  const Node* parameter(const std::string& path, const ir::Type* type, int index);
  const Node* operation(ir::Op op, const ir::Type* type, Nodes operands,
                        ir::Location location = {});
  const Node* member(const Node* compound, int index, ir::Location location = {});
  const Node* select(const Node* condition, const Node* if_true, const Node* if_false,
                     ir::Location location = {});
  /// One argument for each parameter. A material is replaced by its body.
  const Node* call(const ir::Function& function, Nodes arguments, ir::Location location = {});

  /// A node like `original`, which may be another Dag's, on new operands.
  const Node* remake(const Node& original, Nodes operands);

  /// Gives a replacement for a node whose operands have become `operands`, or null to remake it.
  using Rule = std::function<const Node*(const Node& original, const Nodes& operands)>;
  /// Copies what `root` reaches into this Dag, from the leaves up, asking `rule` once a node.
  const Node* rewrite(const Node* root, const Rule& rule = {});

  std::size_t size() const { return nodes_.size(); }

 private:
  friend class Inliner;
  /// A scratch Dag, in which a function is tried out. It may use the other's nodes as operands.
  explicit Dag(std::shared_ptr<Digests> digests);

  const Node* intern(Node node);
  const Node* plain_call(const ir::Function& function, const Nodes& arguments,
                         ir::Location location);
  /// Null if the call must stay.
  const Node* resolve_call(const ir::Function& function, const Nodes& arguments);

  std::vector<std::shared_ptr<const ir::Module>> modules_;
  std::deque<Node> nodes_;
  std::deque<ir::Variable> parameters_;
  std::unordered_map<Digest, const Node*> by_digest_;
  std::unordered_map<Digest, const Node*> calls_;
  std::shared_ptr<Digests> digests_;
  ir::Location origin_;
  bool origin_hides_places_ = false;
  int nesting_ = 0;  // of the expressions being inlined
  int inlined_ = 0;  // expressions and statements, in all
};

}  // namespace traxlab::material
