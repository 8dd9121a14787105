#include "workloads/frame/renderer.hpp"

#include <set>

#include "support/data_directory.hpp"
#include "workloads/frame/launch_writer.hpp"
#include "workloads/frame/planner.hpp"

namespace traxlab::frame {

class Renderer::Parts {
 public:
  Parts(graph::Graph given, mdl::Loader& loader, const Options& options)
      : graph(std::move(given)), planner(graph, loader, options) {}

  void note_taken(const Pass& pass) {
    const Drawing& drawing = pass.drawing;
    if (pass.node == nullptr || (drawing.placements.empty() && drawing.fields.empty())) return;
    const Attributes attributes(graph, *pass.node, 0);
    std::set<std::string>& names = taken[pass.node->name];
    if (!attributes.is_given("layer")) {
      for (const Placement& each : drawing.placements) names.insert(each.node->name);
      for (const DrawnField& each : drawing.fields) names.insert(each.node->name);
    }
    if (pass.lights.empty() || attributes.is_given("lights")) return;
    for (const KernelCall& light : pass.lights) names.insert(light.kernel->code.name());
  }

  graph::Graph graph;
  Planner planner;
  LaunchWriter writer;
  std::uint32_t starting_frame = 0;
  std::uint64_t launch_count = 0;
  Target output;
  std::map<std::string, std::set<std::string>> taken;
};

Renderer::Renderer(const graph::Graph& graph, mdl::Loader& loader, const Options& options)
    : parts_(std::make_unique<Parts>(graph, loader, options)) {
  const auto survey = [&](std::uint32_t first) {
    parts_->starting_frame = first;
    parts_->launch_count = 0;
    parts_->planner.rewind();
    bool remembers = false;
    for (std::uint32_t frame = first; frame < end_frame(); ++frame) {
      const Plan plan = parts_->planner.plan(time_of(frame));
      parts_->writer.linker().expect(plan.spare);
      for (const Pass& pass : plan.passes) {
        parts_->writer.expect(pass);
        parts_->note_taken(pass);
      }
      parts_->launch_count += plan.passes.size();
      remembers = remembers || plan.remembers;
    }
    return remembers;
  };
  // The second time, a camera knows whether any later frame reads its depths.
  const bool remembers = survey(options.first_frame);
  if (remembers || this->options().frames > 1) survey(remembers ? 0 : options.first_frame);
  parts_->writer.linker().link(parts_->planner.objects().texture_spaces(), options.is_draft);
}

Renderer::~Renderer() = default;

const Options& Renderer::options() const { return parts_->planner.options(); }
std::uint32_t Renderer::starting_frame() const { return parts_->starting_frame; }
std::uint64_t Renderer::launch_count() const { return parts_->launch_count; }
double Renderer::time_of(std::uint32_t frame) const { return frame / double{options().fps}; }

toolchain::CompileOptions Renderer::program(toolchain::Target target) const {
  return {.sources = {data_directory() / "workloads/programs/passes/passes.cc"},
          .target = target,
          .generated = parts_->writer.linker().linked().code};
}

const std::vector<tracer::MaterialLabel>& Renderer::material_labels() const {
  return parts_->writer.linker().linked().labels;
}

std::vector<std::filesystem::path> Renderer::files() const {
  std::vector<std::filesystem::path> files = parts_->planner.objects().report().files;
  std::ranges::copy(parts_->writer.linker().linked().files, std::back_inserter(files));
  return files;
}

const std::vector<std::string>& Renderer::warnings() const {
  return parts_->planner.objects().report().warnings;
}

std::vector<std::string> Renderer::taken_by(const std::string& node) const {
  const auto found = parts_->taken.find(node);
  if (found == parts_->taken.end()) return {};
  return {found->second.begin(), found->second.end()};
}

void Renderer::reserve(isa::MemoryImage& image) {
  parts_->writer.place(image, options().layout, parts_->planner.objects().texture_spaces());
}

void Renderer::start(std::span<std::uint32_t> memory) {
  parts_->planner.rewind();
  parts_->writer.start(memory);
}

bool Renderer::render(std::uint32_t frame, const Launch& launch) {
  const Plan plan = parts_->planner.plan(time_of(frame));
  parts_->output = plan.output;
  parts_->writer.targets().begin_frame();
  return std::ranges::all_of(plan.passes, [&](const Pass& pass) {
    return launch(pass, parts_->writer.write(pass).target);
  });
}

scene::Picture Renderer::picture() const { return picture(parts_->output); }

scene::Picture Renderer::picture(const Target& target) const {
  return parts_->writer.targets().picture(target);
}

std::map<std::string, std::string> Renderer::renamed_parts(const Pass& pass) const {
  std::map<std::string, std::string> names;
  for (const KernelCall* call : calls_of(pass)) {
    if (call->kernel == nullptr) continue;
    const std::vector<std::string>& own = call->kernel->parts;
    const std::vector<std::string>& coded =
        parts_->writer.linker().original_of(*call->kernel).parts;
    std::set<std::string> seen;
    for (std::size_t i = 0; i < std::min(own.size(), coded.size()); ++i) {
      if (coded[i].empty() || !seen.insert(coded[i]).second) continue;
      const auto [name, is_new] = names.emplace(coded[i], own[i]);
      constexpr std::string_view kShared = " and others";
      if (name->second != own[i] && !name->second.ends_with(kShared)) name->second += kShared;
    }
  }
  return names;
}

}  // namespace traxlab::frame
