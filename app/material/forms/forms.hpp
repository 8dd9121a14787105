// A material beside its class-compiled, distilled and baked forms.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/console/terminal.hpp"
#include "app/material/forms/form_options.hpp"
#include "app/material/material_source.hpp"
#include "app/workload/run_options.hpp"

namespace traxlab::app {

/// What the ball says of a form.
struct FormMeasures {
  double cycles = 0;  ///< thread-cycles in the material's own functions, for each shaded point
  std::uint64_t frame_cycles = 0;
  std::uint64_t code_bytes = 0;
  std::uint64_t texture_bytes = 0;
};

struct Form {
  std::string name;   ///< "original", "class", "ue4", "ue4, baked", "baked"
  std::string model;  ///< as --to names it; empty if it is not distilled
  bool is_baked = false;
  material::CompiledMaterial material;
  bool needs_mesh = false;  ///< it depends on more than the coordinates, and is baked over the ball

  FormMeasures measures = {};
  /// Two renderings in sRGB from 0 to 1, whose noise is independent.
  std::array<scene::Picture, 2> pictures = {};
  /// The RMS difference from the original's picture that is not noise, where white is 1.
  double error = 0;
};

struct FormsOptions {
  std::vector<std::string> models;
  std::vector<std::filesystem::path> rules;
  BakeSettings baking;
  WorkloadOptions picture;  ///< the ball's
  sim::Machine machine;
  unsigned jobs = 0;
};

/// With no model and no machine yet.
FormsOptions default_forms_options();

/// The original comes first. Baked textures go in `folder`. A baked form is left out if it has no
/// texture, or with a warning if it cannot be baked.
std::vector<Form> make_forms(const LoadedMaterial& loaded, const material::CompileOptions& as_class,
                             const FormsOptions& options, const std::filesystem::path& folder);

/// Renders each on the host for its pictures, and on the chip for its cost.
void measure_forms(std::vector<Form>& forms, const FormsOptions& options);

/// Each pair has independent noise, so the product of the two differences has a mean without any.
double noiseless_error(const std::array<scene::Picture, 2>& a,
                       const std::array<scene::Picture, 2>& b);

struct FormComparison {
  std::string material;
  std::string machine;
  std::vector<Form> forms;
  std::optional<double> budget;

  /// The one with the fewest cycles, and then the least texture memory, whose error is within
  /// `most_error`. The original always is.
  const Form& cheapest_within(double most_error) const;
};

std::string forms_text(const FormComparison& comparison, const Style& style);
std::string forms_json(const FormComparison& comparison);
std::string forms_page(const FormComparison& comparison);

}  // namespace traxlab::app
