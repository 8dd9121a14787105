#include "workloads/baking/look_ups.hpp"

#include <algorithm>
#include <cmath>

#include "compiler/distill/distill.hpp"

namespace traxlab::baking {
namespace {

using material::Node;

const distill::RuleSet& texture_rules() {
  static const distill::RuleSet kRules({distill::rules_directory() / "textures.rules"});
  return kRules;
}

const ir::Function& texture_function(const std::string& name) {
  return *texture_rules().find(name);
}

ir::Value floats_as(const ir::Type* type, const std::vector<float>& floats) {
  std::vector<ir::Value> parts;
  for (const float number : floats) {
    const ir::Value value = ir::Value::of_float(number);
    const bool is_float = type->scalar() == ir::float_type();
    parts.push_back(is_float ? value : ir::fold(ir::Op::kConvert, type->scalar(), {&value, 1}));
  }
  return type->is_compound() ? ir::Value::of_parts(type, parts) : parts.front();
}

/// The middle of the channel's values, if they all lie within `step` of each other.
std::optional<float> even_value(const Texture& texture, int channel, float step) {
  float low = texture.at(0, channel), high = low;
  for (std::size_t texel = 0; texel < texture.texel_count(); ++texel) {
    const float value = texture.at(texel, channel);
    low = std::min(low, value);
    high = std::max(high, value);
    if (!std::isfinite(value) || high - low > step) return std::nullopt;
  }
  return (low + high) / 2;
}

/// The first channel that has the same values, which may be that one itself.
int first_alike(const Texture& texture, int channel) {
  for (int other = 0; other < channel; ++other) {
    std::size_t texel = 0;
    while (texel < texture.texel_count() && texture.at(texel, other) == texture.at(texel, channel))
      ++texel;
    if (texel == texture.texel_count()) return other;
  }
  return channel;
}

}  // namespace

LookUps::LookUps(material::Dag& dag, const Bake& bake)
    : dag_(dag), bake_(bake), terms_(texture_rules(), dag) {
  dag.keep(texture_rules().module());
}

const Node* LookUps::constant(const Texture& texture, const ir::Type* type) {
  std::vector<float> values = texture.values;
  for (float& value : values) {
    // So that a normal that leans nowhere is the state's own.
    const bool is_whole = std::abs(value - std::round(value)) < 1e-6F;
    if (texture.meaning == Meaning::kDirection && is_whole) value = std::round(value) + 0.F;
  }
  return in_world(dag_.constant(floats_as(type, values)), texture);
}

// Each channel that is read takes a fifth of a look-up's time, and then a third of the work on a
// colour. So a grey is read once, and a channel that its file could not show varying, not at all.
const Node* LookUps::look_up(const Texture& texture, const ir::Type* type, const StoredImage& image,
                             std::optional<int> first_channel) {
  const Encoding encoding = encoding_of(texture, image.format);
  const material::Nodes arguments = arguments_for(image, encoding);
  material::Nodes channels;
  bool reads_all = true;
  for (int channel = 0; channel < texture.channels; ++channel) {
    const std::optional<float> even =
        even_value(texture, channel, finest_step(image.format, encoding));
    const int read = first_alike(texture, channel);
    reads_all = reads_all && !even && read == channel;
    material::Nodes with_channel = arguments;
    with_channel.push_back(dag_.constant(ir::Value::of_int(first_channel.value_or(0) + read)));
    channels.push_back(even ? number(*even)
                            : terms_.apply(texture_function("baked_channel"), with_channel));
  }
  if (reads_all && !first_channel) {
    return in_world(terms_.apply(texture_function("baked_" + type->name), arguments), texture);
  }
  return in_world(
      type->is_compound() ? terms_.operation(ir::Op::kConstruct, type, channels) : channels[0],
      texture);
}

material::Nodes LookUps::arguments_for(const StoredImage& image, const Encoding& encoding) {
  const auto& parameters = texture_function("baked_channel").parameters;
  const ir::Type* wraps = parameters[2]->type;
  const auto wrap = std::ranges::find(
      wraps->enumerators, bake_.repeats ? "wrap_repeat" : "wrap_clamp", &ir::Enumerator::name);
  const UvRange& range = bake_.range;
  const Node* place = terms_.apply(texture_function("baked_place"),
                                   {pair(range.u0, range.v0), pair(range.width(), range.height())});
  if (!image.has_mipmaps) place = terms_.apply(texture_function("without_footprint"), {place});
  return {dag_.constant(ir::Value::of_resource(parameters[0]->type, image.resource)), place,
          dag_.constant(ir::Value::of_enum(wraps, wrap->value)), number(encoding.scale),
          number(encoding.offset)};
}

const Node* LookUps::number(float value) { return dag_.constant(ir::Value::of_float(value)); }

const Node* LookUps::pair(float x, float y) {
  return dag_.constant(floats_as(ir::vector_type(ir::float_type(), 2), {x, y}));
}

const Node* LookUps::in_world(const Node* value, const Texture& texture) {
  if (texture.meaning != Meaning::kDirection) return value;
  return terms_.apply(texture_function("from_tangent_space"), {value});
}

}  // namespace traxlab::baking
