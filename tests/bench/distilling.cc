// The tables of docs/distilling-results.md: for each material and model, how far the directional
// albedo moves and how many cycles are saved, on the default chip.
//
//   distilling_bench [CORPUS [PART_OF_A_NAME | --layered]]
#include <fmt/format.h>

#include <cstdio>
#include <map>
#include <set>

#include "app/material/forms/forms.hpp"
#include "app/workload/material_scene.hpp"
#include "app/workload/simulate.hpp"
#include "compiler/backend/distribution/parts.hpp"
#include "compiler/material/compile.hpp"
#include "support/files.hpp"
#include "support/temporary_folder.hpp"
#include "tests/compiler/material/known_materials.hpp"
#include "workloads/baking/baked_material.hpp"
#include "workloads/baking/dependence.hpp"
#include "workloads/tracer/material_table.hpp"

namespace traxlab {
namespace {

using material::CompiledMaterial;

// As programs/albedo.cc has them.
constexpr std::size_t kAngles = 3, kPoints = 64;
constexpr std::size_t kFormsInBatch = 64;
constexpr std::array kBakedModels = {"diffuse", "ue4"};
/// Albedos that are less count as this, so that an error of a black material is not infinite.
constexpr double kLeastAlbedo = 0.01;

struct Measured {
  std::array<scene::Vec3, kAngles> albedo;
  double cycles = 0;
};

using Measurements = std::map<material::Digest, Measured>;

struct Subject {
  std::string name;
  material::Instance instance;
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

/// Its BSDF has two lobes or more. And with its images taken away, what it gives that BSDF, or its
/// normal, still varies with the texture coordinates or the position.
bool is_layered_and_procedural(const CompiledMaterial& material) {
  material::Dag dag;
  const material::Node* root =
      dag.rewrite(material.root(), [&](const material::Node& node, const material::Nodes&) {
        const bool is_image = node.is_constant() && node.type->name.starts_with("texture_");
        return is_image ? dag.constant(ir::Value::zero(node.type)) : nullptr;
      });
  const backend::PartList parts = backend::find_scattering(dag, *root);
  if (std::ranges::count(parts.all, backend::Part::Kind::kLobe, &backend::Part::kind) < 2) {
    return false;
  }
  material::Nodes values = {root->operand("geometry")->operand("normal")};
  for (const backend::Part& part : parts.all) {
    values.insert(values.end(), part.arguments.begin(), part.arguments.end());
    if (part.setting.normal != nullptr) values.push_back(part.setting.normal);
  }
  return std::ranges::any_of(values, [&](const material::Node* value) {
    const baking::Dependence reads = baking::dependence_of(material, *value);
    return reads.uv || reads.position;
  });
}

void add_forms(Subject& subject, const std::vector<distill::Model>& models,
               const std::filesystem::path& folder) {
  for (const distill::Model& model : models) {
    subject.forms.emplace(model.name(), distill::distill(subject.original, model).material);
    if (std::count(kBakedModels.begin(), kBakedModels.end(), model.name()) == 0) continue;
    const std::filesystem::path prefix = folder / (subject.original.hash().text() + model.name());
    if (const auto baked = baked_form(subject.original, model, prefix)) {
      subject.forms.emplace(model.name() + ", baked", *baked);
    }
  }
}

std::vector<Subject> subjects_of(const std::vector<material::Instance>& instances,
                                 std::string_view wanted) {
  std::vector<Subject> subjects;
  for (const material::Instance& instance : instances) {
    const std::string name = instance.definition().name();
    if (name.find(wanted) == std::string::npos) continue;
    const std::size_t module = name.rfind("::", name.rfind("::") - 1);
    subjects.push_back({name.substr(module + 2), instance, material::compile(instance)});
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
  if (values.empty()) return 0;
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                   place - std::floor(place));
}

std::string cell(double error, double gain, int digits = 1) {
  return fmt::format(" {:.1f}%, {:.{}f}x |", 100 * error, gain, digits);
}

void print_tables(const std::string& title, std::vector<Subject> subjects,
                  const std::filesystem::path& folder) {
  const std::vector<distill::Model> models(distill::model_names().begin(),
                                           distill::model_names().end());
  for (Subject& subject : subjects) add_forms(subject, models, folder);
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
      rows += cell(errors[i].emplace_back(albedo_error(original, form)),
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

/// The original and its baked ue4 form, as `material compare` measures them.
std::vector<app::Form> forms_on_ball(const Subject& subject, const std::filesystem::path& folder) {
  app::FormsOptions options = app::default_forms_options();
  options.models = {"ue4"};
  options.baking.options.time = 0;
  options.machine = app::MachineOptions().draft().finish();
  options.picture.layout.width = options.picture.layout.height = 96;
  std::vector<app::Form> forms =
      app::make_forms({subject.instance, subject.original, {}}, {}, options, folder);
  forms.erase(forms.begin() + 1, forms.end() - 1);
  app::measure_forms(forms, options);
  return forms;
}

void print_layered(std::vector<Subject> subjects, const std::filesystem::path& folder) {
  std::set<material::Digest> seen;
  std::erase_if(subjects, [&](const Subject& subject) {
    return !seen.insert(subject.original.hash()).second ||
           !is_layered_and_procedural(subject.original);
  });
  const std::vector<distill::Model> models(kBakedModels.begin(), kBakedModels.end());
  for (Subject& subject : subjects) add_forms(subject, models, folder);
  const Measurements found = measure(subjects);
  fmt::print(
      "## Layered, procedural materials\n\n"
      "| Material | Cycles | diffuse, baked | ue4, baked | Cycles on the ball | ue4, baked, on the "
      "ball |\n"
      "|---|--:|--:|--:|--:|--:|\n");
  std::array<std::vector<double>, kBakedModels.size() + 1> gains;
  for (const Subject& subject : subjects) {
    const Measured& original = found.at(subject.original.hash());
    fmt::print("| {} | {:.0f} |", subject.name, original.cycles);
    for (std::size_t i = 0; i < models.size(); ++i) {
      const auto baked = subject.forms.find(models[i].name() + ", baked");
      const Measured& form = found.at(
          (baked != subject.forms.end() ? baked->second : subject.forms.at(models[i].name()))
              .hash());
      fmt::print("{}", cell(albedo_error(original, form),
                            gains[i].emplace_back(original.cycles / form.cycles), 2));
    }
    const std::vector<app::Form> ball = forms_on_ball(subject, folder);
    const double cycles = ball[0].measures.cycles;
    fmt::print(" {:.0f} |{}\n", cycles,
               cell(ball[1].error, gains.back().emplace_back(cycles / ball[1].measures.cycles), 2));
    std::fflush(stdout);
  }
  fmt::print("| The median | | {:.2f}x | {:.2f}x | | {:.2f}x |\n\n", quantile(gains[0], 0.5),
             quantile(gains[1], 0.5), quantile(gains[2], 0.5));
}

void print_results(const char* corpus, std::string_view wanted) {
  const TemporaryFolder textures;
  std::vector<material::Instance> own = test::own_materials(), others;
  if (corpus != nullptr) others = test::corpus_materials(corpus);
  if (wanted == "--layered") {
    std::ranges::copy(others, std::back_inserter(own));
    return print_layered(subjects_of(own, ""), textures.path());
  }
  print_tables("The library and the examples", subjects_of(own, wanted), textures.path());
  if (corpus != nullptr) print_tables("The corpus", subjects_of(others, wanted), textures.path());
}

}  // namespace
}  // namespace traxlab

int main(int argc, char** argv) {
  try {
    traxlab::print_results(argc > 1 ? argv[1] : nullptr, argc > 2 ? argv[2] : "");
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
