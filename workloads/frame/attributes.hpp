// The attributes of a pass or an object, as the host reads them at one time.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/graph/graph.hpp"
#include "workloads/scene/geometry.hpp"

namespace traxlab::frame {

/// Whether the node is the hosted one of that name, such as "camera".
bool is_hosted(const graph::Node& node, std::string_view type);

/// Whether it, or a subgraph that it is in, is blocking.
bool is_blocked(const graph::Node& node, double time);

/// Throws if `next` is in the chain already, naming the nodes from there on; or if the chain is too
/// long. `advice` ends the message.
void refuse_cycle(const std::vector<const graph::Node*>& chain, const graph::Node& next,
                  std::string_view fault, std::string_view advice);

/// Each reader refuses, at the attribute's line, a number that is not finite or that lies outside
/// its hard_range. A node that has no effect keeps the values that it had.
class Attributes {
 public:
  Attributes(const graph::Graph& graph, const graph::Node& node, double time)
      : graph_(graph), node_(node), time_(node.computed_at(time)) {}

  const graph::Node& node() const { return node_; }
  double time() const { return time_; }
  bool is_given(std::string_view name) const { return node_.find(name)->is_given(); }

  float number(std::string_view name) const;
  /// Of an int or an enum.
  int whole(std::string_view name) const;
  scene::Vec3 vector(std::string_view name) const;
  std::array<int, 2> pair(std::string_view name) const;
  std::string text(std::string_view name) const;
  /// The nodes that are connected to it, in order, less those that are blocking.
  std::vector<graph::Port> links(std::string_view name) const;
  /// The same for an attribute that takes one hosted node; null if there is none.
  const graph::Node* link(std::string_view name) const;

  [[noreturn]] void refuse(std::string_view name, const std::string& cause) const;

 private:
  ir::Value value(std::string_view name) const;

  const graph::Graph& graph_;
  const graph::Node& node_;
  double time_;
};

}  // namespace traxlab::frame
