// Writes what the chip reads of a pass: programs/passes/pass_format.hpp's records, and arguments.
#pragma once

#include <list>

#include "workloads/frame/geometry.hpp"
#include "workloads/frame/linker.hpp"

namespace traxlab::frame {

class LaunchWriter {
 public:
  /// For every pass of every frame. Then `linker().link`, and `place`.
  void expect(const Pass& pass);
  Linker& linker() { return linker_; }
  const Linker& linker() const { return linker_; }
  Targets& targets() { return targets_; }
  const Targets& targets() const { return targets_; }

  /// After the image's words. Names its ranges and sets its free words.
  void place(isa::MemoryImage& image, const scene::LayoutOptions& layout, int texture_spaces);
  /// Writes what no pass changes.
  void start(Memory memory);
  pass_format::Pass write(const Pass& pass);

 private:
  template <class Record>
  int append(std::span<const Record> records);
  std::vector<std::uint32_t> arguments_of(const KernelCall& call);
  pass_format::Call write_call(const KernelCall& call);
  void write_material(const KernelCall& call, double area);
  pass_format::Surface write_surface(const graph::Node& node, const Transform& to_world,
                                     const KernelCall& look, double area);
  pass_format::Layer write_meshes(const Drawing& drawing);
  pass_format::Layer write_layer(const Drawing& drawing);
  int write_emitters(const Drawing& drawing);
  std::list<Geometry>::iterator find_geometry(const std::vector<Placement>& placements);

  Linker linker_;
  Targets targets_;
  std::list<Geometry> geometries_;
  std::uint64_t most_record_words_ = 0;
  std::uint64_t expected_words_ = 0;  // of the targets and the geometries
  pass_format::Pass shared_{};        // the addresses that all passes have
  std::uint32_t records_ = 0;
  std::uint32_t next_ = 0;  // among the records
  float epsilon_ = 0;
  Memory memory_;
};

/// Its kernel, its lights and its looks; some may have no kernel.
std::vector<const KernelCall*> calls_of(const Pass& pass);

}  // namespace traxlab::frame
