#include <fmt/core.h>

#include "app/console/output_files.hpp"
#include "app/material/forms/forms.hpp"
#include "app/material/forms/saving.hpp"
#include "app/material/material_commands.hpp"
#include "app/workload/code_options.hpp"
#include "app/workload/missing_textures.hpp"
#include "compiler/distill/distill.hpp"
#include "support/error.hpp"
#include "support/temporary_folder.hpp"
#include "support/text.hpp"

namespace traxlab::app {
namespace {

constexpr const char* kFormsIntroduction =
    R"(Usage: traxlab material compare FILE.mdl[::NAME] | GRAPH.yaml [--budget ERROR] [OPTIONS]

Sets a material beside its class-compiled, distilled and baked forms, on the ball of `material
render`: how far each picture is from the original's, and what each form costs on the chip.
)";

constexpr const char* kFormsExamples =
    R"(  traxlab material compare marble.mdl --report marble.html
  traxlab material compare marble.mdl --to ue4 --config chip-20 --budget 2% -o cheap.mdl
)";

constexpr std::uint32_t kMostComparedSide = 2048;

struct FormsCommandOptions {
  MaterialOptions material;
  FormsOptions forms = default_forms_options();
  MachineOptions machine;
  std::optional<double> budget;
  std::filesystem::path report, json;
  std::string output;
};

double parse_budget(const std::string& text) {
  const bool is_percent = text.ends_with('%');
  const double error =
      parse_number<double>(text.substr(0, text.size() - (is_percent ? 1 : 0))).value_or(-1) /
      (is_percent ? 100 : 1);
  if (error < 0 || error > 1) throw InputError("expected an error from 0 to 1, such as 0.02 or 2%");
  return error;
}

void add_forms_options(CommandLine& line, FormsCommandOptions& options) {
  FormsOptions& forms = options.forms;
  baking::BakeOptions& baking = forms.baking.options;
  scene::LayoutOptions& layout = forms.picture.layout;
  line.add("Forms", {{"--to", "MODEL", "a model, or FILE.rules; repeatable (all five)",
                      append(forms.models), distill::model_names},
                     rules_option(forms.rules),
                     {"--texture-size", "N|WxH", "of each baked texture (512)",
                      store_size(baking.width, baking.height, baking::BakeOptions::kMaxSide)},
                     format_option(forms.baking),
                     mipmaps_option(forms.baking)});
  line.add("Pictures",
           {{"--size", "N|WxH", "of each (160)",
             store_size(layout.width, layout.height, kMostComparedSide)},
            {"--num-samples", "N", "for each pixel, in each of two renderings (16)",
             store(layout.num_samples, 1, 65536)},
            {"--jobs", "N", "forms at a time (one for each core)", store(forms.jobs, 1, 1024)}});
  add_options(line, options.machine);
  line.add(
      "Output",
      {{"--budget", "ERROR", "choose the cheapest form within it, such as 2%",
        [&](const std::string& text) { options.budget = parse_budget(text); }},
       {"-o", "FILE.mdl[::NAME]", "save that form", store(options.output)},
       {"--report", "FILE.html", "write a page with the pictures", store(options.report)},
       {"--json", "FILE", "write the table as JSON; - is standard output", store(options.json)}});
}

void save_chosen(const LoadedMaterial& loaded, const Form& form,
                 const FormsCommandOptions& options) {
  FormOptions chosen = {.material = options.material,
                        .model = form.model,
                        .rules = {},
                        .bake = form.is_baked,
                        .baking = options.forms.baking,
                        .output = options.output,
                        .reports_on_stderr = is_standard_output(options.json)};
  if (!form.model.empty()) chosen.rules = options.forms.rules;
  if (form.needs_mesh) chosen.baking.mesh = "ball";
  print(chosen.reports_on_stderr ? stderr : stdout, "\n");
  make_form({loaded.instance, material::compile(loaded.instance), loaded.files}, chosen);
  if (form.needs_mesh) {
    print_warning("its textures fit only the ball: for a model, use `material bake --mesh FILE`");
  }
}

}  // namespace

Exit material_compare_command(const Arguments& arguments) {
  FormsCommandOptions options;
  CommandLine line(kFormsIntroduction, kFormsExamples);
  add_material_options(line, options.material);
  add_forms_options(line, options);
  const std::optional<Arguments> names = line.parse(arguments);
  if (!names) return Exit::kDone;
  const std::filesystem::path saved = split_source(options.output).first;
  if (!saved.empty() && (!options.budget || lower_case(saved.extension().string()) != ".mdl")) {
    throw InputError("-o takes FILE.mdl, and needs a --budget to choose by");
  }
  FormsOptions& forms = options.forms;
  if (forms.models.empty()) forms.models = distill::model_names();
  forms.baking.take_time(options.material);
  forms.picture.params.push_back(fmt::format("time={}", options.material.time));
  forms.machine = options.machine.draft().finish();
  OutputFiles outputs;
  outputs.add("--report", options.report);
  outputs.add("--json", options.json);
  outputs.add("-o", saved);

  const LoadedMaterial loaded = load_material(only_material(*names), options.material);
  outputs.protect(loaded.files);
  outputs.protect(forms.rules);
  refuse_missing_textures(loaded.instance);
  options.material.compile.mode = material::Mode::kClass;
  const TemporaryFolder textures;
  FormComparison comparison = {loaded.compiled.name(), options.machine.config,
                               make_forms(loaded, options.material.compile, forms, textures.path()),
                               options.budget};
  measure_forms(comparison.forms, forms);

  if (!is_standard_output(options.json) && !is_standard_output(options.report)) {
    print(stdout, forms_text(comparison, Style::of(stdout)));
  }
  if (!options.json.empty()) write_output(options.json, forms_json(comparison));
  if (!options.report.empty()) write_output(options.report, forms_page(comparison));
  if (!saved.empty()) save_chosen(loaded, comparison.cheapest_within(*options.budget), options);
  return Exit::kDone;
}

}  // namespace traxlab::app
