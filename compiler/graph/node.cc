#include "compiler/graph/node.hpp"

#include <algorithm>
#include <cassert>

#include "compiler/graph/types.hpp"

namespace traxlab::graph {

const ir::Type* Port::type() const {
  const ir::Type* whole = attribute == kOutput ? node->type : node->attributes[attribute].type;
  for (const int member : members) whole = whole->part(member);
  return swizzle.empty() ? whole : swizzled_type(whole, swizzle.size());
}

bool Attribute::is_variation() const {
  return ir::find_annotation(declaration->annotations, "::traxlab::node::variation") != nullptr;
}

State Node::state_at(double time) const {
  return states.keys.empty() ? State::kNormal : static_cast<State>(states.at(time).as_int());
}

double Node::computed_at(double time) const {
  if (state_at(time) != State::kHasNoEffect) return time;
  double stopped = std::min(time, 0.0);
  for (std::size_t i = 1; i < states.keys.size() && states.keys[i].time <= time; ++i) {
    if (state_at(states.keys[i - 1].time) == State::kNormal) stopped = states.keys[i].time;
  }
  return stopped;
}

const Attribute* Node::find(std::string_view attribute) const {
  const auto found = std::ranges::find(attributes, attribute, &Attribute::name);
  return found == attributes.end() ? nullptr : &*found;
}

Port Node::port(std::string_view attribute) const {
  const Attribute* found = find(attribute);
  assert(found != nullptr);
  return {this, static_cast<int>(found - attributes.data())};
}

bool is_pass(const Node& node) {
  if (node.kind != Node::Kind::kHost || node.type == nullptr) return false;
  return (node.type->fields.empty() ? node.type : node.type->part(0))->is_texture();
}

}  // namespace traxlab::graph
