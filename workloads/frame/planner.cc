#include "workloads/frame/planner.hpp"

#include <fmt/format.h>

#include <bit>

#include "support/error.hpp"
#include "support/text.hpp"

namespace traxlab::frame {
namespace {

constexpr std::uint32_t kUsualSide = 128;
constexpr float kUsualFps = 24;
constexpr const char* kDepthSuffix = ".depth";
constexpr const char* kOutputName = "(output)";

void collect_sources(const graph::Source& source, std::set<const graph::Node*>& nodes) {
  const graph::Port& from = source.from;
  if (source.kind == graph::Source::Kind::kConnection && from.attribute == graph::Port::kOutput) {
    nodes.insert(from.node);
  }
  for (const graph::Source& part : source.parts) collect_sources(part, nodes);
}

/// Less those that only go into the making of another.
std::vector<graph::Port> find_lights(const graph::Graph& graph) {
  std::set<const graph::Node*> ingredients;
  std::vector<graph::Port> lights;
  for (const graph::Node* node : graph.nodes()) {
    if (node->kind == graph::Node::Kind::kInput || node->is_in_shared || !gives_light(*node))
      continue;
    for (const graph::Attribute& attribute : node->attributes) {
      collect_sources(attribute.source, ingredients);
    }
    collect_sources(node->result, ingredients);
    lights.push_back(node->output());
  }
  std::erase_if(lights, [&](const graph::Port& light) { return ingredients.contains(light.node); });
  return lights;
}

std::vector<HostWord> matrix_words(const Transform& transform) {
  std::vector<HostWord> words;
  for (const Vec3& column : {transform.x, transform.y, transform.z, transform.origin}) {
    for (const float value : {column.x, column.y, column.z, words.size() == 12 ? 1.F : 0.F}) {
      words.push_back({std::bit_cast<std::uint32_t>(value)});
    }
  }
  return words;
}

}  // namespace

bool gives_light(const graph::Node& node) {
  return node.type->qualified_name() == "::traxlab::lighting::Light";
}

/// The graph's own choice is the last node that nothing reads. But a camera takes objects and
/// lights without reading them, and a node that is not yet connected should not replace the screen.
std::optional<graph::Port> find_output(const graph::Graph& graph) {
  if (graph.names_output() || !graph.has_output()) return graph.output();
  std::set<const graph::Node*> read;
  for (const graph::Node* node : graph.nodes()) {
    for (const graph::Node* source : graph::nodes_read_by(*node)) read.insert(source);
  }
  const auto rank = [&](const graph::Node* node) {
    if (node->parent != nullptr || node->kind == graph::Node::Kind::kInput) return 0;
    if (is_hosted(*node, "screen")) return 3;
    const bool is_drawn =
        gives_light(*node) || node->type->name == "Object" || node->type->name == "Layer";
    if (is_drawn) return 0;
    return !read.contains(node) ? 2 : is_hosted(*node, "camera") ? 1 : 0;
  };
  const graph::Node* best = graph.nodes().front();
  for (const graph::Node* node : graph.nodes()) best = rank(node) >= rank(best) ? node : best;
  if (rank(best) == 0) return std::nullopt;
  return best->output();
}

bool have_same_meshes(const std::vector<Placement>& a, const std::vector<Placement>& b) {
  const auto identity = [](const Placement& each) {
    return std::tie(each.node, each.mesh, each.transfer_rays, each.copies);
  };
  return std::ranges::equal(a, b, {}, identity, identity);
}

Planner::Planner(const graph::Graph& graph, mdl::Loader& loader, const Options& options)
    : graph_(graph),
      options_(options),
      kernels_(graph, loader, options.is_draft),
      objects_(graph, loader, kernels_),
      all_lights_(find_lights(graph)) {
  std::string_view path = options.show;
  if (const std::size_t open = path.rfind('['); path.ends_with(']') && open != path.npos) {
    const graph::Node* const stack = graph.find(path.substr(0, open));
    const auto step = parse_number<std::size_t>(path.substr(open + 1, path.size() - open - 2));
    if (stack != nullptr && is_hosted(*stack, "post_stack") && step > 0) {
      last_step_ = *step;
      path = stack->name;
    }
  }
  const std::optional<graph::Port> output = path.empty() ? find_output(graph) : graph.port(path);
  if (!output) {
    graph::refuse(graph.output().node->place, "nothing here gives a picture; add a 'camera' node");
  }
  output_ = *output;
  read_screen();
}

void Planner::read_screen() {
  const auto is_screen = [](const graph::Node* node) { return is_hosted(*node, "screen"); };
  const auto first = std::ranges::find_if(graph_.nodes(), is_screen);
  const auto unless_given = [](auto& option, auto value) {
    if (option == 0) option = value;
  };
  if (first != graph_.nodes().end()) {
    const Attributes screen(graph_, is_screen(output_.node) ? *output_.node : **first, 0);
    const auto [width, height] = screen.pair("size");
    if (std::min(width, height) < 1) screen.refuse("size", "must be at least 1 each way");
    if (screen.number("fps") <= 0) screen.refuse("fps", "must be above 0");
    unless_given(options_.width, width);
    unless_given(options_.height, height);
    unless_given(options_.frames, screen.whole("frames"));
    unless_given(options_.fps, screen.number("fps"));
  }
  unless_given(options_.width, kUsualSide);
  unless_given(options_.height, kUsualSide);
  unless_given(options_.frames, 1);
  unless_given(options_.fps, kUsualFps);
}

void Planner::rewind() {
  rendered_.clear();
  transferred_.clear();
}

Plan Planner::plan(double time) {
  time_ = time;
  plan_ = {};
  scheduled_.clear();
  waiting_.clear();
  for_next_frame_.clear();
  plan_.output = plan_output();
  while (!for_next_frame_.empty()) {
    const graph::Node* const node = for_next_frame_.back();
    for_next_frame_.pop_back();
    schedule(*node);
  }
  for (Pass& pass : plan_.passes) {
    const std::string depth = pass.target.name + kDepthSuffix;
    if (!depths_read_.contains(depth)) continue;
    pass.depth = rendered_[depth];
  }
  return std::move(plan_);
}

Target Planner::plan_output() {
  const graph::Node& node = *output_.node;
  Target black = {"", options_.width, options_.height};
  if (node.state_at(time_) == graph::State::kBlocking) return black;
  const bool is_whole = output_.attribute == graph::Port::kOutput && output_.members.empty();
  if (is_whole && is_hosted(node, "shadow_map")) return rendered_.at(target_of({&node}));
  if (is_whole && is_hosted(node, "screen")) {
    const Target direct = shown(node.port("source"), &node);
    return direct.texels() != 0 ? direct : rendered_.at(target_of({&node}));
  }
  return shown(output_, nullptr);
}

/// A pass's target is shown as it is, unless it does not fit a `screen`: that gives no target, and
/// the screen has to be a pass of its own.
Target Planner::shown(const graph::Port& port, const graph::Node* screen) {
  graph::Port picture = port;
  if (port.type()->name == "Rendering") picture.members.push_back(0);
  const ir::Type* const type = picture.type();
  const OpenCall open = type->is(ir::TypeKind::kTexture2d)
                            ? kernels_.of_function("resampled", {picture}, time_)
                        : type->is(ir::TypeKind::kTextureCube)
                            ? kernels_.of_function("cross_pixel", {picture}, time_)
                            : kernels_.of_port(picture, KernelMaker::Role::kPixels, time_);
  if (screen != nullptr) plan_.spare = open.call;
  const bool is_a_pass = type->is(ir::TypeKind::kTexture2d) && open.call.arguments.size() == 1 &&
                         open.uses.size() == 1 && !open.uses.front().previous;
  const bool can_be_direct = is_a_pass && (screen == nullptr || screen->states.keys.empty());
  if (const std::string name = can_be_direct ? target_of(open.uses.front()) : ""; !name.empty()) {
    const Target& target = rendered_.at(name);
    const bool fits = target.width == options_.width && target.height == options_.height;
    if (screen == nullptr || fits) return target;
  }
  if (screen != nullptr) return {};
  Target target = {kOutputName, options_.width, options_.height};
  add_pixels(nullptr, target, open);
  return target;
}

bool Planner::is_held(const graph::Node& node, const std::string& target) {
  if (node.state_at(time_) != graph::State::kHasNoEffect) return false;
  plan_.remembers = true;
  return rendered_.contains(target);
}

void Planner::schedule(const graph::Node& node) {
  static const std::map<std::string, Scheduler, std::less<>> kSchedulers = {
      {"apply_vector_field", &Planner::add_changed_points},
      {"blit", &Planner::add_blit},
      {"camera", &Planner::add_camera},
      {"cube_cross", &Planner::add_cube_cross},
      {"cube_map", &Planner::add_cube_map},
      {"particles", &Planner::add_particles},
      {"point_grid", &Planner::add_point_grid},
      {"post_stack", &Planner::add_post_stack},
      {"processor", &Planner::add_processor},
      {"sample_field_points", &Planner::add_changed_points},
      {"screen", &Planner::add_screen},
      {"select_points_with_field", &Planner::add_changed_points},
      {"sh_capture", &Planner::add_sh_capture},
      {"shadow_map", &Planner::add_shadow_map}};
  refuse_cycle(waiting_, node, "these passes read each other",
               fmt::format(". Read ${}@previous, or give a pass a `layer` or `lights` of its own",
                           node.name));
  if (!scheduled_.insert(&node).second || is_held(node, node.name)) return;
  const auto scheduler = kSchedulers.find(node.function->name);
  if (scheduler == kSchedulers.end()) {
    graph::refuse(node.place,
                  fmt::format("'{}' is a {}, which no shader can read", node.name, node.type_name));
  }
  waiting_.push_back(&node);
  (this->*scheduler->second)({graph_, node, time_});
  waiting_.pop_back();
}

void Planner::add(Pass pass) {
  pass.record.time = static_cast<float>(time_);
  if (pass.target.texels() != 0) rendered_[pass.target.name] = pass.target;
  if (pass.record.kind == pass_format::Kind::kCamera) {
    const std::string depth = pass.target.name + kDepthSuffix;
    rendered_[depth] = {depth, pass.target.width, pass.target.height};
  }
  plan_.passes.push_back(std::move(pass));
}

/// Schedules the pass, and gives its target's name; or nothing, if it is blocking.
std::string Planner::target_of(const HostUse& use) {
  const graph::Node& node = *use.node;
  if (node.state_at(time_) == graph::State::kBlocking || is_hosted(node, "step_before")) return {};
  if (use.previous) {
    plan_.remembers = true;
    for_next_frame_.push_back(&node);
  } else {
    schedule(node);
  }
  return use.field == 0 ? node.name : *depths_read_.insert(node.name + kDepthSuffix).first;
}

std::vector<HostWord> Planner::output_of(const HostUse& use, const std::string& step_before) {
  if (use.node == nullptr || is_hosted(*use.node, "step_before")) return {{.target = step_before}};
  const graph::Node& node = *use.node;
  if (node.type->name == "Object") return matrix_words(objects_.to_world(node, time_));
  const std::string target = target_of(use);
  if (!is_hosted(node, "shadow_map")) return {{.target = target, .previous = use.previous}};
  if (use.previous) {
    graph::refuse(node.place,
                  fmt::format("a shadow map cannot be read as ${}@previous", node.name));
  }
  return target.empty() ? std::vector<HostWord>() : shadow_words(node, target);
}

KernelCall Planner::close(OpenCall open, const std::string& step_before) {
  for (const HostUse& use : open.uses) {
    for (std::uint32_t offset = use.offset; const HostWord& word : output_of(use, step_before)) {
      open.call.host_words.emplace_back(offset++, word);
    }
  }
  return std::move(open.call);
}

}  // namespace traxlab::frame
