#include "workloads/frame/attributes.hpp"

#include <fmt/core.h>

namespace traxlab::frame {
namespace {

double as_real(const ir::Value& value) {
  return value.type() == ir::float_type() ? double{value.as_float()} : value.as_int();
}

bool is_finite(const ir::Value& value) {
  if (value.type() == ir::float_type()) return std::isfinite(value.as_float());
  return std::ranges::all_of(value.parts(), is_finite);
}

}  // namespace

bool is_hosted(const graph::Node& node, std::string_view type) {
  return node.kind == graph::Node::Kind::kHost && node.function->name == type;
}

bool is_blocked(const graph::Node& node, double time) {
  return node.state_at(time) == graph::State::kBlocking ||
         (node.parent != nullptr && is_blocked(*node.parent, time));
}

void refuse_cycle(const std::vector<const graph::Node*>& chain, const graph::Node& next,
                  std::string_view fault, std::string_view advice) {
  constexpr std::size_t kLongestChain = 1000;
  if (chain.size() >= kLongestChain) {
    graph::refuse(next.place, fmt::format("this is in a chain of over {} nodes", kLongestChain));
  }
  std::string names;
  for (auto each = std::ranges::find(chain, &next); each != chain.end(); ++each) {
    names += (*each)->name + " -> ";
  }
  if (names.empty()) return;
  graph::refuse(next.place, fmt::format("{} in a cycle: {}{}{}", fault, names, next.name, advice));
}

ir::Value Attributes::value(std::string_view name) const {
  ir::Value found = graph_.value(node_.port(name), time_);
  if (!is_finite(found)) refuse(name, "is not a finite number");
  const ir::Variable* const declaration = node_.find(name)->declaration;
  const ir::Annotation* const range =
      declaration ? ir::find_annotation(declaration->annotations, "::anno::hard_range") : nullptr;
  if (range != nullptr && found.type()->is_scalar()) {
    const double low = as_real(range->arguments[0]), high = as_real(range->arguments[1]);
    if (as_real(found) < low || as_real(found) > high) {
      refuse(name, fmt::format("is {:g}; it must be from {:g} to {:g}", as_real(found), low, high));
    }
  }
  return found;
}

float Attributes::number(std::string_view name) const { return value(name).as_float(); }

int Attributes::whole(std::string_view name) const { return value(name).as_int(); }

scene::Vec3 Attributes::vector(std::string_view name) const {
  const ir::Value parts = value(name);
  return {parts[0].as_float(), parts[1].as_float(), parts[2].as_float()};
}

std::array<int, 2> Attributes::pair(std::string_view name) const {
  const ir::Value parts = value(name);
  return {parts[0].as_int(), parts[1].as_int()};
}

std::string Attributes::text(std::string_view name) const { return value(name).as_string(); }

std::vector<graph::Port> Attributes::links(std::string_view name) const {
  return graph_.links(node_.port(name), time_);
}

const graph::Node* Attributes::link(std::string_view name) const {
  const std::vector<graph::Port> found = links(name);
  if (found.empty()) return nullptr;
  if (found.front().node->kind != graph::Node::Kind::kHost) {
    refuse(name, fmt::format("cannot be computed, as it is by '{}'", found.front().node->name));
  }
  return found.front().node;
}

void Attributes::refuse(std::string_view name, const std::string& cause) const {
  graph::refuse(graph::place_of(node_.port(name)),
                fmt::format("{}.{} {}", node_.name, name, cause));
}

}  // namespace traxlab::frame
