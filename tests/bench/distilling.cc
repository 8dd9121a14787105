// The tables of docs/distilling-results.md: for each material and model, how far the directional
// albedo moves and how many cycles are saved, on the default chip.
//
//   distilling_bench [CORPUS [PART_OF_A_NAME]]
#include <fmt/format.h>

#include <cstdio>
#include <map>
#include <set>

#include "app/material_scene.hpp"
#include "app/simulate.hpp"
#include "compiler/material/compile.hpp"
#include "support/files.hpp"
#include "support/temporary_folder.hpp"
#include "tests/compiler/material/known_materials.hpp"
#include "workloads/baking/baked_material.hpp"
#include "workloads/tracer/material_table.hpp"

namespace traxlab {
namespace {

using material::CompiledMaterial;

// As programs/albedo.cc has them.
constexpr std::size_t kAngles = 3, kPoints = 64;
constexpr std::size_t kFormsInBatch = 64;
constexpr std::array<std::string_view, 2> kBakedModels = {"diffuse", "ue4"};
/// Albedos that are less count as this, so that an error of a black material is not infinite.
constexpr double kLeastAlbedo = 0.01;

struct Measured {
  std::array<scene::Vec3, kAngles> albedo;
  double cycles = 0;
};

using Measurements = std::map<material::Digest, Measured>;

struct Subject {
  std::string name;
  CompiledMaterial original;
  /// By the name of its column. A baked form is there if it gets a texture.
  std::map<std::string, CompiledMaterial> forms = {};
};

void measure_batch(const std::vector<tracer::TableMaterial>& batch, Measurements& found) {
  app::WorkloadOptions options;
  backend::LinkUnit unit(tracer::tracer_code_options());
  app::use_linked_scene(app::with_lights(tracer::link_materials(unit, batch), options, {}, 1),
                        options);
  options.program.names = {data_directory() / "tests/bench/programs/albedo.cc"};
  options.no_scene = true;
  options.layout.width = kAngles * kPoints;
  options.layout.height = 2 * batch.size();
  app::Workload workload = app::prepare_workload(options, std::nullopt);
  const app::Outcome outcome =
      app::simulate(workload, app::MachineOptions().draft().finish(), {.jobs = 1});
  if (outcome.record.partial()) throw std::runtime_error("the program did not finish");

  const float* pixel = outcome.picture.rgb.data();
  for (const tracer::TableMaterial& form : batch) {
    Measured& measured = found[form.compiled.hash()];
    for (std::size_t i = 0; i < kAngles * kPoints; ++i, pixel += 3) {
      scene::Vec3& albedo = measured.albedo[i / kPoints];
      albedo = albedo + scene::Vec3{pixel[0], pixel[1], pixel[2]} / kPoints;
    }
    // The first angle only fills the instruction caches.
    for (std::size_t i = 0; i < kAngles * kPoints; ++i, pixel += 3) {
      if (i >= kPoints) measured.cycles += pixel[0] / ((kAngles - 1) * kPoints);
    }
  }
}

Measurements measure(const std::vector<Subject>& subjects) {
  std::vector<tracer::TableMaterial> forms;
  std::set<material::Digest> seen;
  const auto add = [&](const CompiledMaterial& form) {
    if (seen.insert(form.hash()).second) forms.push_back({"form", form});
  };
  for (const Subject& subject : subjects) {
    add(subject.original);
    for (const auto& [column, form] : subject.forms) add(form);
  }
  Measurements found;
  for (std::size_t first = 0; first < forms.size(); first += kFormsInBatch) {
    fmt::print(stderr, "{} of {} forms\n", first, forms.size());
    const std::span batch =
        std::span(forms).subspan(first, std::min(kFormsInBatch, forms.size() - first));
    measure_batch({batch.begin(), batch.end()}, found);
  }
  return found;
}

/// That on which programs/albedo.cc shades.
std::shared_ptr<const baking::Faces> patch_plane() {
  const auto corner = [](float u, float v) {
    return baking::Vertex{{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}, {scene::Vec3{u, v, 0}}},
                          {3 * u - 1.5F, 3 * v - 1.5F, 1}};
  };
  return std::make_shared<baking::Faces>(baking::Faces{{corner(0, 0), corner(1, 0), corner(1, 1)},
                                                       {corner(0, 0), corner(1, 1), corner(0, 1)}});
}

std::optional<CompiledMaterial> baked_form(const CompiledMaterial& original,
                                           const distill::Model& model,
                                           const std::filesystem::path& prefix) {
  try {
    const baking::StoredValues stored = baking::store(
        baking::bake_values(distill::distill(original, model).parameters,
                            {.width = 256, .height = 256, .mesh = patch_plane(), .time = 0}),
        prefix, baking::PixelFormat::kPng8);
    for (const baking::File& file : stored.files) write_file(file.path, file.bytes);
    if (!stored.files.empty()) return with_parameters(original, model, stored.source).material;
  } catch (const InputError& error) {
    fmt::print(stderr, "{} is not baked: {}\n", original.name(), error.what());
  }
  return std::nullopt;
}

std::vector<Subject> subjects_of(const std::vector<material::Instance>& instances,
                                 std::string_view wanted, const std::filesystem::path& folder) {
  const std::vector<distill::Model> models(distill::model_names().begin(),
                                           distill::model_names().end());
  std::vector<Subject> subjects;
  for (const material::Instance& instance : instances) {
    const std::string name = instance.definition().name();
    if (name.find(wanted) == std::string::npos) continue;
    const std::size_t module = name.rfind("::", name.rfind("::") - 1);
    Subject subject = {name.substr(module + 2), material::compile(instance)};
    for (const distill::Model& model : models) {
      subject.forms.emplace(model.name(), distill::distill(subject.original, model).material);
      if (std::ranges::count(kBakedModels, model.name()) == 0) continue;
      const std::filesystem::path prefix = folder / (subject.original.hash().text() + model.name());
      if (const auto baked = baked_form(subject.original, model, prefix)) {
        subject.forms.emplace(model.name() + ", baked", *baked);
      }
    }
    subjects.push_back(std::move(subject));
  }
  return subjects;
}

/// The mean over the angles of the difference in red, green and blue, over the original's.
double albedo_error(const Measured& original, const Measured& form) {
  double sum = 0;
  for (std::size_t i = 0; i < kAngles; ++i) {
    sum += dot(abs(form.albedo[i] - original.albedo[i]), {1, 1, 1}) /
           std::max<double>(dot(original.albedo[i], {1, 1, 1}), 3 * kLeastAlbedo);
  }
  return sum / kAngles;
}

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values.empty() ? 0 : values[std::lround(share * static_cast<double>(values.size() - 1))];
}

void print_tables(const std::string& title, const std::vector<Subject>& subjects) {
  const Measurements found = measure(subjects);
  std::vector<std::string> columns = distill::model_names();
  for (const std::string_view model : kBakedModels)
    columns.push_back(fmt::format("{}, baked", model));
  std::vector<std::vector<double>> errors(columns.size()), gains(columns.size());
  std::string rows;
  for (const Subject& subject : subjects) {
    const Measured& original = found.at(subject.original.hash());
    if (largest(original.albedo[0] + original.albedo[kAngles - 1]) == 0) continue;
    rows += fmt::format("| {} | {:.0f} |", subject.name, original.cycles);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (!subject.forms.contains(columns[i])) {
        rows += " |";
        continue;
      }
      const Measured& form = found.at(subject.forms.at(columns[i]).hash());
      rows += fmt::format(" {:.1f}%, {:.1f}x |",
                          100 * errors[i].emplace_back(albedo_error(original, form)),
                          gains[i].emplace_back(original.cycles / form.cycles));
    }
    rows += '\n';
  }
  fmt::print("## {}\n\nOf {} materials, {} scatter light.\n\n", title, subjects.size(),
             errors[0].size());
  fmt::print(
      "| Model | Materials | Median error | 90th percentile | Median speed-up | 90th percentile |\n"
      "|---|--:|--:|--:|--:|--:|\n");
  for (std::size_t i = 0; i < columns.size(); ++i) {
    fmt::print("| {} | {} | {:.1f}% | {:.1f}% | {:.2f}x | {:.2f}x |\n", columns[i],
               errors[i].size(), 100 * quantile(errors[i], 0.5), 100 * quantile(errors[i], 0.9),
               quantile(gains[i], 0.5), quantile(gains[i], 0.9));
  }
  fmt::print("\n| Material | Cycles | {} |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|\n{}\n",
             fmt::join(columns, " | "), rows);
  std::fflush(stdout);
}

}  // namespace
}  // namespace traxlab

int main(int argc, char** argv) {
  using namespace traxlab;
  try {
    const TemporaryFolder textures;
    const std::string_view wanted = argc > 2 ? argv[2] : "";
    print_tables("The library and the examples",
                 subjects_of(test::own_materials(), wanted, textures.path()));
    if (argc > 1)
      print_tables("The corpus",
                   subjects_of(test::corpus_materials(argv[1]), wanted, textures.path()));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
