// From a graph's ports to kernels. Each is lowered once, and again only at a time when a node's
// state or a compiled-in value differs.
#pragma once

#include <deque>
#include <map>

#include "compiler/graph/graph.hpp"
#include "workloads/frame/plan.hpp"

namespace traxlab::frame {

/// Where a call reads a hosted node's output.
struct HostUse {
  /// Null for an effect's `source` that is not given.
  const graph::Node* node = nullptr;
  bool previous = false;
  int field = 0;             ///< of a Rendering
  std::uint32_t offset = 0;  ///< in the argument block
};

/// A call whose `host_words` are still to come.
struct OpenCall {
  KernelCall call;
  std::vector<HostUse> uses;
};

class KernelMaker {
 public:
  enum class Role : std::uint8_t {
    kPixels,     ///< the one kernel of a pass; gives a float4
    kEffect,     ///< likewise, where a `source` that is not given is the step before
    kShader,     ///< one of several in a pass; gives a float4
    kUnchanged,  ///< likewise: a light or a material
    kField,      ///< likewise: a field or a pass over points
  };

  /// A profile cannot tell apart the users of one function in one pass. So this many shaders,
  /// lights or materials of one structure have a copy each, and the rest share the last.
  static constexpr int kMostCopies = 8;

  /// `loader` is the graph's. Both must outlive it, and it must outlive its kernels.
  KernelMaker(const graph::Graph& graph, mdl::Loader& loader, bool keeps_defaults)
      : graph_(graph), loader_(loader), keeps_defaults_(keeps_defaults) {}

  OpenCall of_port(const graph::Port& port, Role role, double time);
  /// A function of pass_kernels.mdl. It takes `ports`, and then its defaults.
  OpenCall of_function(const std::string& name, const std::vector<graph::Port>& ports, double time);
  /// The same, with the node's attributes that its parameters name.
  OpenCall of_pass(const std::string& name, const graph::Node& node, double time);
  /// Likewise of field_kernels.mdl. Defaults are arguments too, so that setting one compiles
  /// nothing.
  OpenCall of_field(const std::string& name, const graph::Node& node, double time);
  /// A model's own material.
  KernelCall of_material(const material::CompiledMaterial& material, bool is_one_sided);
  /// For an object that is given no look.
  KernelCall plain_shader();

 private:
  /// Where an argument comes from.
  struct Slot {
    std::size_t source = 0;
    int parameter = 0;
    int field = -1;
    std::optional<HostUse> use = {};
  };
  struct Variant {
    std::vector<graph::Lowered> sources;
    std::vector<Slot> slots;
    const Kernel* kernel = nullptr;
  };

  const ir::Function& kernel_function(const char* module, const std::string& name);
  OpenCall find(const std::string& function, const std::vector<graph::Port>& ports, Role role,
                double time);
  Variant make(const std::string& function, const std::vector<graph::Port>& ports, Role role,
               double time);
  const material::Node* import(material::Dag& dag, Variant& variant, std::size_t source, Role role);
  const material::Node* apply(material::Dag& dag, const std::string& function,
                              material::Nodes operands, const graph::Port& first);
  void finish(Variant& variant, const material::Dag& draft, const material::Node* root, Role role,
              const std::string& name);
  static std::optional<OpenCall> bind(const Variant& variant, double time);

  const graph::Graph& graph_;
  mdl::Loader& loader_;
  bool keeps_defaults_;
  std::deque<Kernel> kernels_;
  std::map<std::string, std::vector<Variant>> variants_;
  std::map<std::string, int> users_;  // of each structure
  const Kernel* plain_ = nullptr;
};

}  // namespace traxlab::frame
