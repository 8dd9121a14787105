// Global memory at launch, in SimTRaX's memory map. docs/scenes.md has the map.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <vector>

#include "isa/memory_image.hpp"
#include "workloads/scene/geometry.hpp"

namespace traxlab::scene {

struct Scene;

/// What follows the scene and the tables.
struct ProgramMemory {
  /// Appends the program's own inputs, before END_MEMORY is fixed. They form the range "inputs".
  std::function<void(std::vector<std::uint32_t>& words)> append_inputs;
  /// Room is kept for so many, so that appending them does not copy the image.
  std::size_t input_words = 0;
  /// Cut down to what is left of the 2 GiB.
  std::uint32_t free_words = 16U << 20;  // 64 MiB
};

/// The defaults are SimTRaX's.
struct LayoutOptions {
  std::uint32_t width = 128;
  std::uint32_t height = 128;
  std::uint32_t num_samples = 1;
  std::uint32_t ray_depth = 1;
  float epsilon = 1e-4F;
  Vec3 background{0.561F, 0.729F, 0.988F};
  float far_value = 1000;

  bool store_parent_pointers = false;
  bool triangles_store_edges = false;
  bool pack_split_axis = false;
  /// Words in a treelet. Unless it is 0, nodes have 10 words and are grouped by treelet.
  std::uint32_t subtree_size = 0;
  bool wide_bvh = false;  ///< beside the binary one

  ProgramMemory program;
};

/// A null `scene` leaves out everything from the materials to the light. Throws InputError if an
/// option is out of range or the whole does not fit. The image describes a machine of one thread
/// until `describe_machine` is called.
isa::MemoryImage lay_out(const Scene* scene, const LayoutOptions& options);

/// Sets the header words that depend on the machine, and the size of memory from the image's own.
/// It writes four words, so one image serves a whole sweep.
void describe_machine(isa::MemoryImage& image, std::uint32_t tms_per_l2,
                      std::uint32_t threads_per_tm);

/// Raw little-endian words up to END_MEMORY, as SimTRaX's --write-mem-file writes.
void write_memory_dump(const std::filesystem::path& path, std::span<const std::uint32_t> words);

/// Reads such a file, ours or SimTRaX's. Its header gives the picture's size and the ranges.
isa::MemoryImage read_memory_dump(const std::filesystem::path& path,
                                  const ProgramMemory& program = {});

}  // namespace traxlab::scene
