// Every kernel of a sequence in one link unit, so that clang runs once for all of them.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "workloads/frame/plan.hpp"
#include "workloads/tracer/material_table.hpp"

namespace traxlab::frame {

class Linker {
 public:
  /// For every call of every frame. Its kernel must outlive this.
  void expect(const KernelCall& call);
  /// Of a field, as well.
  void expect_step(const Kernel& kernel) { steps_.insert(kernel.hash); }
  /// For a camera with `renderer: path`.
  void expect_paths() { has_paths_ = true; }
  /// Then, once. Throws InputError for a texture that is missing. A draft has no code for lanes,
  /// and may be recent work, with the names, lines and arguments of other kernels of the same
  /// hashes.
  void link(int texture_spaces, bool is_draft);

  /// Its `code` is that of all the kernels.
  const tracer::LinkedMaterials& linked() const { return linked_->materials; }
  /// In frame_functions; or, of a material, in the table of materials.
  int index_of(const Kernel& kernel) const { return indices_.at(&kernel); }
  /// The one whose code it shares, which may be itself.
  const Kernel& original_of(const Kernel& kernel) const { return *originals_.at(kernel.hash); }
  /// With its host words still zero.
  std::vector<std::uint32_t> argument_words(const KernelCall& call);

 private:
  struct Linked {
    tracer::LinkedMaterials materials;
    material::ResourceTable resources;
  };

  void number_kernels();
  Linked generate(int texture_spaces, bool has_lanes) const;
  std::string draft_key(int texture_spaces) const;

  std::vector<const Kernel*> kernels_;
  std::map<const Kernel*, int> indices_;
  std::map<std::string, const Kernel*> originals_;
  material::ResourceTable named_;  // by arguments
  std::shared_ptr<Linked> linked_;
  std::set<std::string> steps_;  // by hash
  bool has_paths_ = false;
};

inline bool is_material(const Kernel& kernel) { return kernel.code.root()->type->is_material(); }

}  // namespace traxlab::frame
