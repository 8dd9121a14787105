// Fields, computed by the front end's evaluator.
#pragma once

#include <gmock/gmock.h>

#include "compiler/graph/graph.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/test_files.hpp"
#include "workloads/scene/geometry.hpp"

namespace traxlab::graph {

using scene::Vec3;

inline Vec3 as_vec3(const ir::Value& a) {
  return {a[0].as_float(), a[1].as_float(), a[2].as_float()};
}

/// A lowered port, as a function of position.
struct Sampled {
  Lowered lowered;

  ir::Value at(Vec3 p) const {
    const auto position = [&](const ir::Function& function, std::span<const ir::Value>) {
      const std::vector parts = {ir::Value::of_float(p.x), ir::Value::of_float(p.y),
                                 ir::Value::of_float(p.z)};
      if (function.name != "position") return std::optional<ir::Value>();
      return std::optional(ir::Value::of_parts(function.result, parts));
    };
    return material::evaluate(lowered.material.root(), lowered.material.arguments(),
                              {.external = position})
        .value();
  }
  float distance(Vec3 p) const { return at(p)[0].as_float(); }
  Vec3 tint(Vec3 p) const { return as_vec3(at(p)[1]); }
};

class Fields : public testing::Test {
 protected:
  /// `nodes` begins on line 3 of g.yaml.
  Graph load(const std::string& nodes, const std::vector<std::string>& settings = {}) {
    return Graph::load(folder_.write("g.yaml", "format: 1\nnodes:\n" + nodes), loader_, {settings});
  }

  /// The output, lowered as a frame lowers it.
  Sampled output_of(const std::string& nodes, const std::vector<std::string>& settings = {}) {
    const Graph graph = load(nodes, settings);
    return {graph.lower(graph.output(), {.keep_defaults = true, .precomputes = true})};
  }
  Sampled field(const std::string& node) { return output_of("  f: " + node); }

  std::string error_of(const std::string& nodes) {
    try {
      load(nodes).check_all();
    } catch (const mdl::CompileError& error) {
      return to_string(error.diagnostics().front());
    }
    return "no error";
  }

  Vec3 random_point(float reach) {
    const auto one = [&] { return reach * (static_cast<float>(dice_.below(20001)) / 10000 - 1); };
    return {one(), one(), one()};
  }

  test::ScratchFolder folder_;
  mdl::Loader loader_;
  test::Dice dice_{11};
};

}  // namespace traxlab::graph
