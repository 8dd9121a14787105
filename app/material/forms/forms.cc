#include "app/material/forms/forms.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "app/compare/picture_error.hpp"
#include "app/material/ball.hpp"
#include "app/material/forms/saving.hpp"
#include "compiler/backend/textures/texture_pack.hpp"
#include "support/error.hpp"
#include "support/worker_pool.hpp"
#include "workloads/baking/baked_material.hpp"

namespace traxlab::app {
namespace {

using material::CompiledMaterial;

/// The side of the picture whose cycles are counted, at one path a pixel.
constexpr std::uint32_t kCostedSide = 96;

baking::BakedValues bake_for_ball(const CompiledMaterial& source, BakeSettings settings) {
  try {
    return baking::bake_values(source, settings.options);
  } catch (const baking::MeshNeeded&) {
    std::vector<std::filesystem::path> no_files;
    settings.mesh = "ball";
    settings.load_mesh(no_files);
    return baking::bake_values(source, settings.options);
  }
}

/// Gives the form textures for the values of its `material`. False if it gets none.
bool bake_form(Form& form, const std::filesystem::path& prefix, const BakeSettings& settings) {
  try {
    const baking::BakedValues baked = bake_for_ball(form.material, settings);
    const baking::StoredValues stored = settings.store(baked, prefix);
    write_files(stored.files, {});
    form.material = stored.source;
    form.needs_mesh = !baked.bake.repeats;
    return !stored.files.empty();
  } catch (const InputError& error) {
    print_warning(fmt::format("there is no form '{}': {}", form.name, error.what()));
    return false;
  }
}

Outcome finished_ball(const Form& form, const WorkloadOptions& workload,
                      const sim::Machine& machine) {
  Outcome outcome = render_ball(form.material, workload, machine, {.jobs = 1});
  if (outcome.record.partial()) throw InputError("the ball's program did not run to its end");
  return outcome;
}

template <class Plain>
std::string as_bytes(const Plain* first, std::size_t count) {
  return {reinterpret_cast<const char*>(first), count * sizeof(Plain)};
}

std::string picture_bytes(const Form& form, const FormsOptions& options) {
  std::string bytes;
  for (const char* seed : {"seed=0", "seed=1"}) {
    WorkloadOptions workload = options.picture;
    workload.program.compile.target = toolchain::Target::kNative;
    workload.params.emplace_back(seed);
    scene::Picture picture = finished_ball(form, workload, options.machine).picture;
    encode_as_srgb(picture);
    for (float& value : picture.rgb) value = std::min(std::max(0.F, value), 1.F);
    bytes += as_bytes(picture.rgb.data(), picture.rgb.size());
  }
  return bytes;
}

std::string measure_bytes(const Form& form, const FormsOptions& options) {
  WorkloadOptions workload = options.picture;
  workload.layout.width = std::min(workload.layout.width, kCostedSide);
  workload.layout.height = std::min(workload.layout.height, kCostedSide);
  workload.layout.num_samples = 1;
  const Record record = finished_ball(form, workload, options.machine).record;
  const MaterialCost& cost = record.material_cost.value();
  const std::size_t empty_pack =
      4 * backend::pack_textures(material::ResourceTable(), false).words.size();
  const FormMeasures measures = {sim::ratio(static_cast<double>(cost.thread_cycles().total()),
                                            static_cast<double>(cost.points)),
                                 record.reported().statistics.cycles, cost.code_bytes,
                                 cost.resource_bytes - empty_pack};
  return as_bytes(&measures, 1);
}

void take_pictures(std::string_view bytes, const scene::LayoutOptions& layout, Form& form) {
  const std::size_t size = bytes.size() / form.pictures.size();
  for (scene::Picture& picture : form.pictures) {
    picture = {layout.width, layout.height, std::vector<float>(size / sizeof(float))};
    std::memcpy(picture.rgb.data(), bytes.data(), size);
    bytes.remove_prefix(size);
  }
}

}  // namespace

FormsOptions default_forms_options() {
  FormsOptions options;
  options.picture = ball_options();
  scene::LayoutOptions& layout = options.picture.layout;
  layout.width = layout.height = 160;
  layout.num_samples = 16;
  options.baking.options.width = options.baking.options.height = 512;
  return options;
}

std::vector<Form> make_forms(const LoadedMaterial& loaded, const material::CompileOptions& as_class,
                             const FormsOptions& options, const std::filesystem::path& folder) {
  const CompiledMaterial original = material::compile(loaded.instance);
  std::vector<Form> forms = {{"original", "", false, original},
                             {"class", "", false, material::compile(loaded.instance, as_class)}};
  const auto add_baked = [&](Form form) {
    if (!bake_form(form, folder / fmt::format("{}_", forms.size()), options.baking)) return false;
    forms.push_back(std::move(form));
    return true;
  };
  add_baked({"baked", "", true, original});
  for (const std::string& name : options.models) {
    const distill::Model model(name, options.rules);
    const distill::Distilled distilled = distill::distill(original, model);
    forms.push_back({model.name(), name, false, distilled.material});
    if (add_baked({model.name() + ", baked", name, true, distilled.parameters})) {
      forms.back().material = with_parameters(original, model, forms.back().material).material;
    }
  }
  return forms;
}

void measure_forms(std::vector<Form>& forms, const FormsOptions& options) {
  std::map<material::Digest, Form*> first_with_hash;
  std::vector<Form*> distinct;
  for (Form& form : forms) {
    if (first_with_hash.emplace(form.material.hash(), &form).second) distinct.push_back(&form);
  }
  // Each has two jobs: its pictures, and then its cost.
  WorkerPool{options.jobs}.run(
      2 * distinct.size(),
      [&](std::size_t job) {
        return (job % 2 == 0 ? picture_bytes : measure_bytes)(*distinct[job / 2], options);
      },
      [&](std::size_t job, const JobResult& result) {
        Form& form = *distinct[job / 2];
        if (!result.ok())
          throw InputError(fmt::format("the form '{}': {}", form.name, result.text));
        if (job % 2 == 0) return take_pictures(result.text, options.picture.layout, form);
        std::memcpy(&form.measures, result.text.data(), sizeof form.measures);
      });
  for (Form& form : forms) {
    const Form& measured = *first_with_hash.at(form.material.hash());
    form.measures = measured.measures;
    form.pictures = measured.pictures;
    form.error = noiseless_error(forms.front().pictures, form.pictures);
  }
}

// With d and e the two differences, the mean of d e is that of ((d + e) / 2)^2 - ((d - e) / 2)^2.
double noiseless_error(const std::array<scene::Picture, 2>& a,
                       const std::array<scene::Picture, 2>& b) {
  const auto mean_square = [&](float sign) {
    scene::Picture half = a[0];
    for (std::size_t i = 0; i < half.rgb.size(); ++i) {
      half.rgb[i] = (a[0].rgb[i] - b[0].rgb[i] + sign * (a[1].rgb[i] - b[1].rgb[i])) / 2;
    }
    return std::pow(picture_error(half).rms, 2);
  };
  return std::sqrt(std::max(mean_square(1) - mean_square(-1), 0.));
}

const Form& FormComparison::cheapest_within(double most_error) const {
  return *std::ranges::min_element(forms, {}, [&](const Form& form) {
    return std::tuple(form.error > most_error, form.measures.cycles, form.measures.texture_bytes);
  });
}

}  // namespace traxlab::app
