// The objects of a graph: their meshes, where they are, and which of them a layer holds.
#pragma once

#include <filesystem>
#include <map>

#include "workloads/frame/attributes.hpp"
#include "workloads/frame/kernels.hpp"
#include "workloads/scene/scene.hpp"

namespace traxlab::frame {

class Objects {
 public:
  /// An object in a layer.
  struct Member {
    const graph::Node* node = nullptr;
    std::optional<graph::Port> look;  ///< a shader or a material, unless it keeps its own
  };

  /// All three must outlive it, and it must outlive the meshes that it gives.
  Objects(const graph::Graph& graph, mdl::Loader& loader, KernelMaker& kernels)
      : graph_(graph), loader_(loader), kernels_(kernels) {}

  /// What a pass's `layer` holds, or else every object. None is there twice.
  std::vector<Member> drawn_by(const Attributes& pass, double time) const;
  Placement place(const graph::Node& object, double time);
  /// Of an object or a group.
  Transform to_world(const graph::Node& node, double time) const;
  /// For each material of a placement's mesh, what its file says, or else a plain grey.
  const std::vector<KernelCall>& own_looks(const Placement& placement);

  /// How many the models' own materials read.
  int texture_spaces() const { return texture_spaces_; }
  const scene::LoadReport& report() const { return report_; }

 private:
  struct Model {
    scene::Mesh mesh;
    scene::Box bounds;
  };

  void add_members(const graph::Node& layer, double time, std::vector<Member>& members) const;
  const Model& model_of(const Attributes& object);

  const graph::Graph& graph_;
  mdl::Loader& loader_;
  KernelMaker& kernels_;
  std::map<std::string, Model> models_;
  std::map<const scene::Mesh*, std::vector<KernelCall>> looks_;
  int texture_spaces_ = 1;
  scene::LoadReport report_;
};

}  // namespace traxlab::frame
