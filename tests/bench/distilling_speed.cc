// The speed of distilling and baking, against its targets. Exits with 1 if one is missed.
//
//   distilling_speed [CORPUS]
#include <fmt/format.h>

#include <ctime>
#include <functional>

#include "compiler/material/compile.hpp"
#include "compiler/material/source.hpp"
#include "support/data_directory.hpp"
#include "workloads/baking/baked_material.hpp"

namespace traxlab {
namespace {

/// CPU seconds of this process and all its threads: the least of three runs.
double seconds_of(const std::function<void()>& job) {
  double least = 1e9;
  for (int run = 0; run < 3; ++run) {
    const std::clock_t start = std::clock();
    job();
    least = std::min(least, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return least;
}

/// Each layer reads the two before it, so the paths through it grow as Fibonacci's numbers.
material::CompiledMaterial chain_of_layers(int count, mdl::Loader& loader) {
  std::string lets =
      "bsdf b0 = df::diffuse_reflection_bsdf(); bsdf b1 = df::simple_glossy_bsdf(0.1);\n";
  for (int i = 2; i <= count + 1; ++i) {
    lets += fmt::format(
        "bsdf b{0} = df::fresnel_layer(1.5, state::texture_coordinate(0).x + {0}.0, b{1}, b{2});\n",
        i, i - 1, i - 2);
  }
  const mdl::ModulePtr module = loader.load_source(
      "chain.mdl",
      fmt::format("mdl 1.6; import ::df::*; import ::state::*; export material chain() = "
                  "let {{ {} }} in material(surface: material_surface(b{}));",
                  lets, count + 1));
  return material::compile(material::Instance(material::find_definition(module, "")));
}

bool run_benchmarks(const char* corpus) {
  bool all_met = true;
  fmt::print("| Job | CPU time, ms | Target |\n|---|--:|--:|\n");
  const auto report = [&](const std::string& name, double target,
                          const std::function<void()>& job) {
    const double seconds = seconds_of(job);
    all_met = all_met && (target == 0 || seconds < target);
    fmt::print("| {} | {:.1f} | {} |\n", name, 1000 * seconds,
               target == 0 ? "" : fmt::to_string(1000 * target));
  };
  mdl::Loader loader;
  const auto compiled = [&](const std::filesystem::path& file, material::Mode mode) {
    return material::compile(material::Instance(material::definition_at(file, loader)), {mode});
  };
  const distill::Model ue4("ue4");
  report("Reading the rules of ue4", 0, [] { distill::Model("ue4"); });
  for (const material::Mode mode : {material::Mode::kInstance, material::Mode::kClass}) {
    if (corpus == nullptr) break;
    const auto omni =
        compiled(std::filesystem::path(corpus) / "gatling/src/gi/mdl/OmniPBR.mdl", mode);
    report(fmt::format("OmniPBR to ue4 as {}, with reading the rules",
                       mode == material::Mode::kClass ? "a class" : "an instance"),
           0.05, [&] { distill::distill(omni, distill::Model("ue4")); });
  }
  for (const int count : {100, 1000}) {
    const material::CompiledMaterial chain = chain_of_layers(count, loader);
    report(fmt::format("A chain of {} shared layers to ue4", count), 0,
           [&] { distill::distill(chain, ue4); });
  }
  const auto marble = compiled(data_directory() / "workloads/examples/materials/marble.mdl",
                               material::Mode::kInstance);
  const material::CompiledMaterial parameters = distill::distill(marble, ue4).parameters;
  report("Baking marble's colour at 1024 x 1024", 1,
         [&] { baking::bake(parameters, {{"base_color"}}, {}); });
  report("Baking its colour and its normal, and encoding both", 1, [&] {
    baking::store(baking::bake_values(parameters, {}), "marble_", baking::PixelFormat::kPng8);
  });
  return all_met;
}

}  // namespace
}  // namespace traxlab

int main(int argc, char** argv) {
  try {
    return traxlab::run_benchmarks(argc > 1 ? argv[1] : nullptr) ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
