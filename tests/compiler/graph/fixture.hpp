#pragma once

#include <gmock/gmock.h>

#include "compiler/graph/graph.hpp"
#include "tests/support/test_files.hpp"

namespace traxlab::graph {

/// Pointwise, and within rounding.
inline auto NumbersAre(const std::vector<float>& expected) {
  return testing::Pointwise(testing::FloatNear(1e-5F), expected);
}

inline std::vector<float> numbers_in(const ir::Value& value) {
  if (value.type() == ir::float_type()) return {value.as_float()};
  if (!value.type()->is_compound()) return {static_cast<float>(value.as_int())};
  std::vector<float> all;
  for (const ir::Value& part : value.parts()) {
    for (const float number : numbers_in(part)) all.push_back(number);
  }
  return all;
}

class GraphTest : public testing::Test {
 protected:
  /// `text` follows the format's line, so its own first line is line 2 of g.yaml.
  Graph load(const std::string& text, const std::vector<std::string>& settings = {}) {
    return Graph::load(folder_.write("g.yaml", "format: 1\n" + text), loader_, {settings});
  }

  static std::vector<float> numbers(const Graph& graph, const std::string& path, double time = 0) {
    return numbers_in(graph.value(graph.port(path), time));
  }

  /// The first error, as the command prints it.
  std::string error_of(const std::string& text, const std::vector<std::string>& settings = {}) {
    try {
      load(text, settings).check_all();
    } catch (const mdl::CompileError& error) {
      return to_string(error.diagnostics().front());
    } catch (const InputError& error) {
      return error.what();
    }
    return "no error";
  }

  static std::vector<std::string> argument_paths(const Lowered& lowered) {
    std::vector<std::string> paths;
    for (const material::Parameter& parameter : lowered.material.layout().parameters()) {
      paths.push_back(parameter.path);
    }
    return paths;
  }

  test::ScratchFolder folder_;
  mdl::Loader loader_;
};

}  // namespace traxlab::graph
