#include "app/studio/preview/subject.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "app/material/graph_source.hpp"
#include "app/material/render_command.hpp"
#include "app/render/render_command.hpp"
#include "app/studio/preview/stand_in.hpp"
#include "app/workload/simulate.hpp"
#include "compiler/material/path.hpp"
#include "workloads/frame/planner.hpp"

namespace traxlab::studio {
namespace {

/// Of what the file gives no size to.
constexpr Quality kUsualQuality = {256, 256, 16};
constexpr double kLongestSide = 4096;
constexpr double kLastFrame = 100'000;

bool is_picture(const ir::Type& type) { return type.is_texture() || type.name == "Rendering"; }

std::string path_of(const graph::Port& port) {
  const graph::Node& node = *port.node;
  const bool is_output = port.attribute == graph::Port::kOutput;
  std::string path = is_output ? node.name : node.name + '.' + node.attributes[port.attribute].name;
  graph::Port part = {&node, port.attribute};
  for (const int member : port.members) {
    const std::vector<ir::Field>& fields = part.type()->fields;
    path += '.' + (fields.empty() ? std::to_string(member) : fields[member].name);
    part.members.push_back(member);
  }
  return path;
}

bool has_screen(const graph::Graph& graph) {
  return std::ranges::any_of(
      graph.nodes(), [](const graph::Node* node) { return frame::is_hosted(*node, "screen"); });
}

/// "post[3]" for an effect, which alone would have nothing to work on; otherwise empty.
std::string step_of(const graph::Graph& graph, const graph::Port& port, double time) {
  if (port.attribute != graph::Port::kOutput || !port.members.empty()) return {};
  for (const graph::Node* stack : graph.nodes()) {
    if (!frame::is_hosted(*stack, "post_stack")) continue;
    for (int step = 1; const graph::Port& effect : graph.links(stack->port("effects"), time)) {
      if (effect.node == port.node) return fmt::format("{}[{}]", stack->name, step);
      ++step;
    }
  }
  return {};
}

std::uint32_t most_samples(const graph::Graph& graph, double time) {
  int most = 1;
  for (const graph::Node* node : graph.nodes()) {
    if (!frame::is_hosted(*node, "camera") && !frame::is_hosted(*node, "cube_map")) continue;
    most = std::max(most, frame::Attributes(graph, *node, time).whole("samples"));
  }
  return most;
}

/// They would make an edit that only moves lines compile again.
std::string without_line_marks(std::string_view source) {
  std::string plain;
  plain.reserve(source.size());
  while (!source.empty()) {
    const std::size_t size = std::min(source.find('\n'), source.size() - 1) + 1;
    if (!source.starts_with("#line ")) plain += source.substr(0, size);
    source.remove_prefix(size);
  }
  return plain;
}

std::string for_shell(const std::string& word) {
  const bool is_plain = std::ranges::all_of(word, [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("+-./:=_").find(letter) != std::string::npos;
  });
  return is_plain ? word : "'" + boost::replace_all_copy(word, "'", R"('\'')") + "'";
}

}  // namespace

Subject::Subject(WorkRequest request, mdl::Loader& loader)
    : request_(std::move(request)), loader_(loader), graph_(load()) {
  if (is_empty()) return;
  choose(shown_path());
  measure();
}

graph::Graph Subject::load() const {
  return graph::Graph::load(request_.source.file, loader_, {settings_, request_.source.text});
}

/// The editor names a node inside a subgraph by the definition, which stands for its first use.
std::string Subject::shown_path() {
  const std::string& path = request_.view.show;
  const std::string name(material::split_path(path.substr(0, path.find('['))).first);
  if (path.empty() || graph_.find(name) != nullptr) return path;
  if (const std::size_t bar = name.find('|'); bar != std::string::npos) {
    for (const graph::Node* use : graph_.nodes()) {
      const bool has_it = use->type_name == name.substr(0, bar) &&
                          graph_.find(use->name + name.substr(bar)) != nullptr;
      if (has_it) return use->name + path.substr(bar);
    }
  }
  warnings_.push_back(fmt::format("'{}' is not in use, so this is the final picture.", name));
  return {};
}

void Subject::choose(std::string path) {
  const double time = request_.view.time;
  show_ = path;
  if (path.ends_with(']')) return;  // a step of a stack
  const graph::Port port =
      path.empty() ? frame::find_output(graph_).value_or(graph_.output()) : graph_.port(path);
  const ir::Type& type = *port.type();
  if (is_picture(type) || frame::is_hosted(*port.node, "shadow_map")) return;
  if (path.empty()) path = path_of(port);
  const bool is_surface = type.is_material() || type.is(ir::TypeKind::kBsdf);
  if (needs_stand_in(type) ||
      (type.is_material() && !graph_.lower(port, {.time = time}).host_inputs.empty())) {
    StandIn stand_in = stand_in_for(graph_, path, request_.view);
    kind_ = Kind::kStandIn;
    show_ = stand_in.camera;
    settings_ = std::move(stand_in.settings);
    graph_ = load();
  } else if (is_surface) {
    kind_ = Kind::kBall;
    show_ = path;
  } else if (const std::string step = step_of(graph_, port, time); !step.empty()) {
    show_ = step;
  } else {
    kind_ = Kind::kValue;
    if (!type.fields.empty()) show_ = fmt::format("{}.{}", path, type.fields.front().name);
  }
}

void Subject::measure() {
  const frame::Options screen = frame::Planner(graph_, loader_, {.show = show_}).options();
  frames_ = screen.frames;
  fps_ = screen.fps;
  own_ = full_ = {screen.width, screen.height, 1};
  if (kind_ == Kind::kBall) {
    own_ = {};
    full_ = kUsualQuality;
  } else {
    if (kind_ != Kind::kValue) own_.samples = most_samples(graph_, request_.view.time);
    full_ = !show_.empty() && !has_screen(graph_) ? kUsualQuality : own_;
    full_.samples = own_.samples;
  }
  full_ = full_.scaled(
      std::min(request_.view.scale, kLongestSide / std::max(full_.width, full_.height)));
}

std::uint32_t Subject::frame_at(double time) const {
  return static_cast<std::uint32_t>(std::min(std::round(time * fps_), kLastFrame));
}

app::Arguments Subject::arguments(const Take& take) const {
  app::Arguments words = {request_.source.file};
  const auto add = [&words](const char* option, const auto& value) {
    words.insert(words.end(), {option, fmt::format("{}", value)});
  };
  for (const std::filesystem::path& path : request_.settings.mdl_paths) {
    add("--mdl-path", path.string());
  }
  for (const std::string& setting : settings_) add("--arg", setting);
  if (!show_.empty()) add("--show", show_);
  if (const double time = request_.view.time; kind_ == Kind::kBall) {
    words.emplace_back("--class");
    if (time != 0) add("--time", time);
  } else {
    if (frame_at(time) != 0) add("--first-frame", frame_at(time));
    if (take.frames != frames_) add("--frames", take.frames);
  }
  const auto [width, height, samples] = take.quality;
  if (width != own_.width || height != own_.height)
    add("--size", fmt::format("{}x{}", width, height));
  if (samples != own_.samples) add("--num-samples", samples);
  if (take.code == Take::Code::kChip) add("--config", request_.view.machine);
  words.emplace_back(take.code == Take::Code::kChip ? "--profile" : "--native");
  return words;
}

std::string Subject::command(const Take& take) const {
  std::string line = kind_ == Kind::kBall ? "traxlab material render" : "traxlab render";
  for (const std::string& word : arguments(take)) line += ' ' + for_shell(word);
  return line;
}

Shot Subject::prepare(const Take& take) const {
  const bool is_draft = take.code == Take::Code::kDraft;
  Shot shot;
  if (kind_ == Kind::kBall) {
    auto options =
        app::parse_material_render_command(arguments(take)).value_or(app::RenderOptions());
    options.run.workload.hashes_inputs = false;
    app::use_material(app::material_of(graph_, show_, options.material, is_draft), options);
    shot.run = std::move(options.run);
  } else {
    auto options = app::parse_render_command(arguments(take)).value_or(app::FrameCommandOptions());
    options.run.workload.hashes_inputs = false;
    options.frame.is_draft = is_draft;
    shot.renderer = std::make_unique<frame::Renderer>(graph_, loader_, options.frame);
    app::use_renderer(graph_, *shot.renderer, options);
    shot.run = std::move(options.run);
  }
  toolchain::CompileOptions& compile = shot.run.workload.program.compile;
  compile.is_draft = is_draft;
  if (take.code != Take::Code::kChip) compile.generated = without_line_marks(compile.generated);
  return shot;
}

}  // namespace traxlab::studio
