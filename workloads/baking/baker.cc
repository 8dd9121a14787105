#include "workloads/baking/baker.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <map>
#include <thread>

#include "support/error.hpp"
#include "support/worker_pool.hpp"
#include "workloads/baking/dependence.hpp"
#include "workloads/baking/probe.hpp"

namespace traxlab::baking {
namespace {

using material::CompiledMaterial;
using material::Node;

/// Faces that meet at an edge may both claim a texel that is very nearly on it.
constexpr double kToleratedOverlap = 0.001;

std::string quoted_path(const Request& request) {
  return request.path.empty() ? "the value" : '\'' + request.path + '\'';
}

[[noreturn]] void refuse_without_mesh(const Request& request, const std::string& cause) {
  throw MeshNeeded(fmt::format(
      "{} depends on {}, so it has no one value at a texture coordinate. Bake it over a model with "
      "--mesh FILE, or with --mesh ball",
      quoted_path(request), cause));
}

/// Throws InputError if it needs what the options lack.
bool needs_mesh(const Request& request, Dependence reads, const BakeOptions& options) {
  if (reads.ray) {
    throw InputError(fmt::format("{} depends on {}, which no texture can hold",
                                 quoted_path(request), Dependence{.ray = true}.text()));
  }
  if (reads.time && !options.time) {
    throw InputError(fmt::format("{} depends on the time. Choose a moment with --time SECONDS",
                                 quoted_path(request)));
  }
  reads.uv = reads.time = false;
  if (request.meaning == Meaning::kDirection) reads.frame = reads.transform = false;
  const std::string rest = reads.text();
  if (!rest.empty() && !options.mesh) refuse_without_mesh(request, rest);
  return !rest.empty();
}

/// On a square that faces +z.
Vertex flat_point(Vec3 uv) { return {{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}, {uv}}, uv}; }

/// A direction reads the frame to lean from it. Whether it also cares how the frame lies in space
/// is found by trying frames that point every way.
bool follows_the_frame(const Probe& probe, int start, const UvRange& range) {
  constexpr int kTrials = 512;
  std::vector<float> flat(probe.size()), turned(probe.size());
  for (int i = 1; i <= kTrials; ++i) {
    const auto spread = [&](double step) { return static_cast<float>(std::fmod(i * step, 1.)); };
    Vertex point = flat_point({range.u0 + range.width() * spread(0.7548777),
                               range.v0 + range.height() * spread(0.5698403), 0});
    probe.evaluate(point, point.normal, flat);
    point.normal = unit(Vec3{spread(0.8191725), spread(0.6710436), spread(0.5497005)} -
                        Vec3{0.5F, 0.5F, 0.5F});
    point.tangent_u = unit(cross(point.normal, {spread(0.31), 1, spread(0.77)}), {1, 0, 0});
    point.tangent_v = cross(point.normal, point.tangent_u);
    probe.evaluate(point, point.normal, turned);
    for (int axis = start; axis < start + 3; ++axis) {
      if (std::abs(flat[axis] - turned[axis]) > 2e-3F) return false;
    }
  }
  return true;
}

/// Hammersley's points, moved half a step so that they centre on the texel.
std::vector<std::pair<double, double>> sample_places(std::uint32_t count) {
  std::vector<std::pair<double, double>> places;
  for (std::uint32_t i = 0; i < count; ++i) {
    double y = 0.5 / std::bit_ceil(count), digit = 0.5;
    for (std::uint32_t bits = i; bits != 0; bits >>= 1, digit /= 2) y += digit * (bits & 1);
    places.emplace_back((i + 0.5) / count, y);
  }
  return places;
}

void make_constant_if_even(Texture& texture) {
  for (std::size_t i = texture.channels; i < texture.values.size(); ++i) {
    const float first = texture.values[i % texture.channels];
    if (!(std::abs(texture.values[i] - first) <= 2e-6F * std::max(1.F, std::abs(first)))) return;
  }
  texture.width = texture.height = 1;
  texture.values = {texture.values.begin(), texture.values.begin() + texture.channels};
}

/// Fills the textures of the requests that are no constants.
class Oven {
 public:
  Oven(const CompiledMaterial& material, const std::vector<Request>& requests,
       const BakeOptions& options, const UvRange& range)
      : options_(options),
        range_(range),
        places_(sample_places(options.samples)),
        over_mesh_(any_needs_mesh(material, requests, options)),
        probe_(material, requests, options.time.value_or(0)) {
    if (std::size_t{options.width} * options.height * probe_.size() > BakeOptions::kMaxValues) {
      throw InputError(fmt::format("{} channels of {} x {} texels take over 4 GiB: lower --size",
                                   probe_.size(), options.width, options.height));
    }
    for (std::size_t i = 0; i < requests.size() && !over_mesh_; ++i) {
      if (requests[i].meaning != Meaning::kDirection) continue;
      over_mesh_ = !follows_the_frame(probe_, probe_.start(i), range);
      if (over_mesh_ && !options.mesh)
        refuse_without_mesh(requests[i], "which way the surface faces");
    }
    if (over_mesh_) lay_out_mesh();
  }

  void fill(const std::vector<Texture*>& textures) const {
    for (Texture* texture : textures) {
      texture->width = options_.width;
      texture->height = options_.height;
      texture->values.resize(texture->texel_count() * texture->channels);
    }
    std::atomic<std::uint32_t> next_row = 0;
    const auto work = [&] {
      for (std::uint32_t row; (row = next_row++) < options_.height;) fill_row(row, textures);
    };
    {
      std::vector<std::jthread> helpers((options_.jobs != 0 ? options_.jobs : available_cores()) -
                                        1);
      for (std::jthread& helper : helpers) helper = std::jthread(work);
      work();
    }
    for (Texture* texture : textures) {
      if (atlas_) atlas_->pad(texture->values, texture->channels, options_.gutter);
      make_constant_if_even(*texture);
    }
  }

 private:
  static bool any_needs_mesh(const CompiledMaterial& material, const std::vector<Request>& requests,
                             const BakeOptions& options) {
    return std::ranges::count_if(requests, [&](const Request& request) {
             return needs_mesh(request, dependence_of(material, *material.at(request.path)),
                               options);
           }) > 0;
  }

  void lay_out_mesh() {
    const Atlas& atlas = atlas_.emplace(*options_.mesh, range_, options_.width, options_.height);
    if (atlas.covered_count() == 0) {
      throw InputError(
          "the mesh covers no texel: it has no texture coordinates, or none in the range");
    }
    const double share =
        static_cast<double>(atlas.overlap_count()) / static_cast<double>(atlas.covered_count());
    if (options_.allow_overlap) return;
    refuse_unless_rare(share, "texels belong to two places on it, where the material differs");
    refuse_unless_rare(atlas.unmapped_share(), "surface has no texture coordinates of its own");
  }

  static void refuse_unless_rare(double share, std::string_view fault) {
    if (share <= kToleratedOverlap) return;
    throw InputError(
        fmt::format("{:.1f}% of the mesh's {}. Unwrap it, bake one part with "
                    "--mesh-material NAME, or pass --allow-overlap",
                    100 * share, fault));
  }

  void sample(std::size_t texel, double x, double y, std::span<float> values) const {
    const Vec3 uv = {static_cast<float>(range_.u0 + range_.width() * x / options_.width),
                     static_cast<float>(range_.v0 + range_.height() * y / options_.height), 0};
    Vec3 face_normal = {0, 0, 1};
    Vertex point = atlas_ ? atlas_->point(texel, x, y, face_normal) : flat_point(uv);
    point.texture_spaces[0] = uv;
    probe_.evaluate(point, face_normal, values);
  }

  void fill_row(std::uint32_t row, const std::vector<Texture*>& textures) const {
    std::vector<float> values(probe_.size());
    const float share = 1.F / static_cast<float>(places_.size());
    for (std::uint32_t column = 0; column < options_.width; ++column) {
      const std::size_t texel = std::size_t{row} * options_.width + column;
      if (atlas_ && !atlas_->covers(texel)) continue;
      for (const auto& [x, y] : places_) {
        sample(texel, column + x, row + y, values);
        const float* value = values.data();
        for (Texture* texture : textures) {
          float* const sum = &texture->values[texel * texture->channels];
          for (int c = 0; c < texture->channels; ++c) sum[c] += share * *value++;
        }
      }
      for (Texture* texture : textures) {
        if (places_.size() == 1 || texture->meaning != Meaning::kDirection) continue;
        float* const sum = &texture->values[texel * 3];
        const Vec3 mean = unit(Vec3{sum[0], sum[1], sum[2]}, {0, 0, 1});
        for (int axis = 0; axis < 3; ++axis) sum[axis] = mean[axis];
      }
    }
  }

  const BakeOptions& options_;
  UvRange range_;
  std::vector<std::pair<double, double>> places_;
  bool over_mesh_;
  Probe probe_;
  std::optional<Atlas> atlas_;
};

/// Empty unless it is known without running any code.
std::vector<float> constant_values(const Node& node, Meaning meaning) {
  if (meaning == Meaning::kDirection) {
    return node.calls("::state::normal") ? std::vector<float>{0, 0, 1} : std::vector<float>{};
  }
  std::vector<float> values;
  for (int i = 0; node.is_constant() && i < channel_count(node.type); ++i) {
    const ir::Value& part = node.type->is_compound() ? node.value[i] : node.value;
    const bool is_float = part.type() == ir::float_type();
    values.push_back(
        (is_float ? part : ir::fold(ir::Op::kConvert, ir::float_type(), {&part, 1})).as_float());
  }
  return values;
}

void check_request(const Request& request, const ir::Type* type) {
  if (!is_bakeable(type)) {
    throw InputError(fmt::format("{} is a {}, and a texture holds a scalar, a vector or a color",
                                 quoted_path(request), type->name));
  }
  if (request.meaning == Meaning::kDirection && channel_count(type) != 3) {
    throw InputError(
        fmt::format("{} is a {}, and so is no normal", quoted_path(request), type->name));
  }
}

}  // namespace

Meaning meaning_of(std::string_view path, const ir::Type* type) {
  if (type == ir::color_type()) return Meaning::kColor;
  const bool is_named = path.ends_with("normal") || path.ends_with("tangent_u");
  return is_named && type == ir::vector_type(ir::float_type(), 3) ? Meaning::kDirection
                                                                  : Meaning::kData;
}

bool is_bakeable(const ir::Type* type) {
  return type->scalar() != nullptr && !type->is(ir::TypeKind::kMatrix);
}

CompiledMaterial with_arguments_folded(const CompiledMaterial& material) {
  if (material.arguments().empty()) return material;
  auto dag = std::make_unique<material::Dag>();
  for (const auto& module : material.modules()) dag->keep(module);
  const Node* root = dag->rewrite(material.root(), [&](const Node& node, const material::Nodes&) {
    return node.is_parameter() ? dag->constant(material.arguments()[node.variable->index])
                               : nullptr;
  });
  return {material.name(), std::move(dag), root};
}

Bake bake(const CompiledMaterial& general, const std::vector<Request>& requests,
          const BakeOptions& options) {
  const CompiledMaterial material = with_arguments_folded(general);
  Bake result = {{},
                 options.range.value_or(options.mesh ? range_of(*options.mesh) : UvRange()),
                 options.mesh == nullptr};
  std::map<std::pair<const Node*, Meaning>, std::shared_ptr<Texture>> known;
  std::vector<Request> computed;
  std::vector<Texture*> unfilled;
  for (const Request& request : requests) {
    const Node* node = material.at(request.path);
    check_request(request, node->type);
    std::shared_ptr<Texture>& texture = known[{node, request.meaning}];
    if (!texture) {
      texture = std::make_shared<Texture>(Texture{request.meaning, channel_count(node->type), 1, 1,
                                                  constant_values(*node, request.meaning)});
      if (texture->values.empty()) {
        computed.push_back(request);
        unfilled.push_back(texture.get());
      }
    }
    result.textures.push_back(texture);
  }
  if (!computed.empty()) Oven(material, computed, options, result.range).fill(unfilled);
  return result;
}

}  // namespace traxlab::baking
