// Renders a graph's frames on whatever runs its program. Link traxlab::frame. docs/frames.md has
// the nodes.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <span>

#include "compiler/graph/graph.hpp"
#include "compiler/toolchain/compile.hpp"
#include "isa/memory_image.hpp"
#include "workloads/frame/options.hpp"
#include "workloads/frame/plan.hpp"
#include "workloads/scene/picture.hpp"
#include "workloads/tracer/material_table.hpp"

namespace traxlab::frame {

class Renderer {
 public:
  /// Runs the program once, on memory that is ready for the pass. `target` is where that fills.
  /// Returns whether to go on.
  using Launch = std::function<bool(const Pass& pass, const pass_format::Target& target)>;

  /// Plans every frame, loads the models and textures, and generates the code. `loader` is the
  /// graph's, and must outlive it. Throws InputError.
  Renderer(const graph::Graph& graph, mdl::Loader& loader, const Options& options = {});
  ~Renderer();

  /// With the graph's values in place of those that were left to it.
  const Options& options() const;
  /// The frame to render first: 0 if the frames that are wanted read earlier ones.
  std::uint32_t starting_frame() const;
  std::uint32_t end_frame() const { return options().first_frame + options().frames; }
  /// From the starting frame to the end.
  std::uint64_t launch_count() const;
  double time_of(std::uint32_t frame) const;

  /// The one program of all its passes.
  toolchain::CompileOptions program(toolchain::Target target) const;
  /// Of the materials in it.
  const std::vector<tracer::MaterialLabel>& material_labels() const;
  /// The models and textures.
  std::vector<std::filesystem::path> files() const;
  const std::vector<std::string>& warnings() const;
  /// By name: the objects and lights that a pass's node takes because it is given none.
  std::vector<std::string> taken_by(const std::string& node) const;

  /// Gives an image from `scene::lay_out`, with no scene and `options().layout`, the free words
  /// that the frames use.
  void reserve(isa::MemoryImage& image);
  /// Starts the sequence, or starts it again, in global memory that began as that image.
  void start(std::span<std::uint32_t> memory);
  /// Frames follow each other from `starting_frame`. Returns false if a launch did.
  bool render(std::uint32_t frame, const Launch& launch);

  /// In linear light: that of the last frame, or what a pass has just left in its target.
  scene::Picture picture() const;
  scene::Picture picture(const Target& target) const;
  /// Where a pass runs code that was generated for other nodes: from their names to its own.
  std::map<std::string, std::string> renamed_parts(const Pass& pass) const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace traxlab::frame
