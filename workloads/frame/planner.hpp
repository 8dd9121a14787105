// Schedules a frame: a pass comes after all that it reads, and is there once however many read it.
#pragma once

#include <set>

#include "workloads/frame/objects.hpp"
#include "workloads/frame/options.hpp"

namespace traxlab::frame {

class Planner {
 public:
  /// The graph and its loader must outlive it, and it must outlive its plans.
  Planner(const graph::Graph& graph, mdl::Loader& loader, const Options& options);
  Planner(const Planner&) = delete;

  /// With the graph's values in place of those that were left to it.
  const Options& options() const { return options_; }
  const Objects& objects() const { return objects_; }

  /// Frames are asked for in order, since a pass may keep what it has.
  Plan plan(double time);
  /// Forgets what was rendered, but not what was found to be read.
  void rewind();

 private:
  /// A new kind of pass is a node of passes.mdl, a function here, and a row of `schedule`'s table.
  using Scheduler = void (Planner::*)(const Attributes&);

  // Following what is read.
  void read_screen();
  void schedule(const graph::Node& node);
  KernelCall close(OpenCall open, const std::string& step_before = {});
  std::vector<HostWord> output_of(const HostUse& use, const std::string& step_before);
  std::string target_of(const HostUse& use);
  void add(Pass pass);
  bool is_held(const graph::Node& node, const std::string& target);

  // The picture.
  Target plan_output();
  Target shown(const graph::Port& port, const graph::Node* screen);

  // Passes that trace: traced_passes.cc.
  void add_camera(const Attributes& camera);
  void add_cube_map(const Attributes& cube);
  void add_shadow_map(const Attributes& map);
  void add_lit(Pass pass, const Attributes& attributes);
  void add_shape(const graph::Node& object, Drawing& drawing);
  void add_look(const Objects::Member& member, Drawing& drawing);
  void add_shadow_look(const Objects::Member& member, Drawing& drawing);
  OpenCall open_look(const graph::Port& look);
  void add_transfer(const Pass& drawing_pass);
  std::vector<HostWord> shadow_words(const graph::Node& map, const std::string& target) const;

  // Fields and points: field_passes.cc.
  DrawnField drawn_field(const graph::Node& node);
  void add_particles(const Attributes& particles);
  void add_point_grid(const Attributes& grid);
  void add_changed_points(const Attributes& change);
  void add_points(Pass pass);
  /// Schedules its attribute `points`. Null if that is not given, or is blocking.
  const Target* points_of(const Attributes& reader);

  // Passes of pixels: pixel_passes.cc.
  void add_screen(const Attributes& screen);
  void add_blit(const Attributes& blit);
  void add_cube_cross(const Attributes& cross);
  void add_processor(const Attributes& processor);
  void add_sh_capture(const Attributes& capture);
  void add_post_stack(const Attributes& stack);
  std::vector<Pass> steps_of(const Attributes& stack,
                             const std::vector<graph::Port>& effects) const;
  std::string first_source(const Attributes& stack);
  void add_pixels(const graph::Node* node, const Target& target, OpenCall kernel);
  /// From the attributes `size`, `scale` and `format`, and a further factor.
  Target sized_target(const Attributes& pass, double factor = 1) const;

  const graph::Graph& graph_;
  Options options_;
  KernelMaker kernels_;
  Objects objects_;
  graph::Port output_;
  std::size_t last_step_ = 0;  // of the stack that is shown; 0 for all
  std::vector<graph::Port> all_lights_;
  std::set<std::string> depths_read_;
  std::set<const graph::Node*> point_sets_;

  // Since the last rewind.
  std::map<std::string, Target> rendered_;
  std::vector<std::vector<Placement>> transferred_;

  // Of the frame being planned.
  double time_ = 0;
  Plan plan_;
  std::set<const graph::Node*> scheduled_;
  std::vector<const graph::Node*> waiting_;  // each for the next
  std::vector<const graph::Node*> for_next_frame_;
};

bool gives_light(const graph::Node& node);

/// What is rendered unless something else is shown; nothing, if all is objects and lights.
std::optional<graph::Port> find_output(const graph::Graph& graph);

/// Whether the two differ at most in where their objects are.
bool have_same_meshes(const std::vector<Placement>& a, const std::vector<Placement>& b);

}  // namespace traxlab::frame
