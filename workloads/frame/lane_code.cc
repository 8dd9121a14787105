#include "workloads/frame/lane_code.hpp"

#include <fmt/format.h>

#include "compiler/backend/link_unit.hpp"
#include "compiler/graph/fields.hpp"
#include "support/data_directory.hpp"
#include "support/files.hpp"

namespace traxlab::frame {
namespace {

/// In expressions. Inlining undoes the sharing that keeps a field's code small.
constexpr double kLargestInLanes = 20'000;

constexpr const char* kLaneCode = R"(
#if !TRAX
{}
#define mdl_floor_to_int floor_in_lanes
#pragma clang diagnostic ignored "-Wpragma-clang-attribute"  // there may be no function
#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)
{}
#pragma clang attribute pop
#undef mdl_floor_to_int
extern "C" LaneFunction* const frame_lane_functions[] = {{{}}};
#endif
)";

}  // namespace

std::string lane_code(std::span<const Kernel* const> steps, const backend::CodeOptions& options) {
  backend::LinkUnit unit(options);
  std::vector<std::string> functions(steps.size() + 1, "nullptr");
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (steps[i] == nullptr || !graph::is_arithmetic(steps[i]->code.root(), kLargestInLanes))
      continue;
    const material::CompiledMaterial& code = steps[i]->code;
    functions[i] =
        fmt::format("in_lanes<{}, {}>", unit.add(code, "", fmt::format("lane{}", i)).name,
                    code.layout().words());
  }
  return fmt::format(
      kLaneCode, read_file(data_directory() / "workloads/programs/passes/lanes.hpp"),
      unit.entry_points().empty() ? "" : unit.generate(backend::Language::kCpp).source,
      fmt::join(functions, ", "));
}

}  // namespace traxlab::frame
