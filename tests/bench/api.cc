// Calls the libraries over and over, as an outside program would. commands.py times it.
//
//   api_bench launch|simulate|edit|generate COUNT
//   api_bench lower GRAPH.yaml
#include <fmt/core.h>

#include "compiler/backend/link_unit.hpp"
#include "compiler/graph/graph.hpp"
#include "compiler/material/database.hpp"
#include "compiler/mdl/loader.hpp"
#include "compiler/toolchain/compile.hpp"
#include "sim/chip/simulation.hpp"
#include "support/data_directory.hpp"
#include "workloads/scene/layout.hpp"

// The SystemC library refers to this, but only its own main() would call it.
extern "C" int sc_main(int /*argc*/, char** /*argv*/) { return 1; }

namespace traxlab {
namespace {

/// Returns the cycles.
std::size_t run_spheres(int chips, int launches) {
  const isa::Program program = isa::load_program(
      toolchain::compile({.sources = {data_directory() / "workloads/programs/spheres.cc"}})
          .executable);
  const sim::Machine machine;
  isa::MemoryImage image = scene::lay_out(nullptr, {.width = 4, .height = 4, .program = {}});
  scene::describe_machine(image, machine.tms_per_l2, machine.tm.threads);
  std::size_t cycles = 0;
  for (int chip = 0; chip < chips; ++chip) {
    sim::Simulation simulation(machine, image);
    for (int i = 0; i < launches; ++i) cycles += simulation.launch(program).statistics.cycles;
  }
  return cycles;
}

/// Stores each material in a transaction of its own, and compiles it.
std::vector<material::CompiledMaterial> edit(int count) {
  material::Database database({data_directory() / "workloads/examples/materials"});
  std::vector<material::CompiledMaterial> materials;
  for (int i = 0; i < count; ++i) {
    const std::string name = std::to_string(i);
    material::Transaction edit = database.begin();
    edit.load_module("::example");
    edit.store(name, material::Instance(edit.definition("::example::my_material"),
                                        {{"roughness", (i + 1.) / count}}));
    edit.commit();
    materials.push_back(database.snapshot().compile(name, {}));
  }
  return materials;
}

/// Returns the bytes of code.
std::size_t generate(int count) {
  backend::LinkUnit unit;
  for (const material::CompiledMaterial& material : edit(count)) unit.add_surface(material);
  return unit.generate(backend::Language::kGlsl).source.size();
}

/// Loads it and lowers its output ten times, as an editor does after each change.
std::size_t lower(const std::string& file) {
  mdl::Loader loader;
  std::size_t words = 0;
  for (int i = 0; i < 10; ++i) {
    const graph::Graph graph = graph::Graph::load(file, loader);
    words += graph.lower(graph.output()).material.layout().words();
  }
  return words;
}

std::size_t run_job(std::string_view job, const std::string& argument) {
  if (job == "lower") return lower(argument);
  const int count = std::stoi(argument);
  if (job == "launch") return run_spheres(1, count);
  if (job == "simulate") return run_spheres(count, 1);
  if (job == "edit") return edit(count).size();
  if (job == "generate") return generate(count);
  throw std::invalid_argument("there is no such job");
}

}  // namespace
}  // namespace traxlab

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: api_bench JOB COUNT|GRAPH.yaml");
  fmt::print("{}\n", traxlab::run_job(argv[1], argv[2]));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
