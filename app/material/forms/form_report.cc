#include "app/material/forms/form_report.hpp"

#include <fmt/format.h>

#include "app/console/text_table.hpp"
#include "workloads/baking/dependence.hpp"

namespace traxlab::app {
namespace {

using material::CompiledMaterial;
using material::Node;

std::string short_text(const ir::Value& value) {
  if (value.type() == ir::float_type()) return fmt::format("{:.4g}", value.as_float());
  if (!value.type()->is_compound()) return ir::to_string(value);
  std::vector<std::string> parts;
  for (const ir::Value& part : value.parts()) parts.push_back(short_text(part));
  return fmt::format("({})", fmt::join(parts, ", "));
}

std::string parameter_text(const CompiledMaterial& folded, const Node& general, const Node& node) {
  const std::string origin = general.is_constant() ? "" : ", from the arguments";
  if (node.is_constant()) return short_text(node.value) + origin;
  if (node.calls("::state::normal")) return "the surface's own";
  const std::string reads = baking::dependence_of(folded, node).text();
  return reads.empty() ? "the same everywhere" : "varies with " + reads;
}

std::vector<std::string> left_out(const CompiledMaterial& original,
                                  const CompiledMaterial& result) {
  std::vector<std::string> names;
  for (const char* path : {"backface.scattering", "backface.emission.emission", "hair",
                           "volume.absorption_coefficient", "volume.scattering_coefficient",
                           "volume.emission_intensity", "geometry.displacement"}) {
    if (original.at(path)->digest != result.at(path)->digest) names.emplace_back(path);
  }
  return names;
}

std::string place_text(const std::filesystem::path& file, std::size_t line) {
  return fmt::format("{}:{}", file.filename().string(), line);
}

}  // namespace

std::string distilled_text(const CompiledMaterial& original, const distill::Model& model,
                           const distill::Distilled& distilled, const Style& style) {
  const CompiledMaterial folded = baking::with_arguments_folded(distilled.parameters);
  TextTable table("lll", {"parameter", "path", "value"});
  for (const auto& [name, path] : distilled.paths) {
    table.add({name, path.empty() ? "-" : path,
               parameter_text(folded, *distilled.parameters.at(name), *folded.at(name))});
  }
  std::string text = style.bold(fmt::format("{} as {}", original.name(), model.name()));
  text += distilled.kept ? ", whose shape it has already\n" : "\n";
  text += table.text(style);
  const std::vector<std::string> lost = left_out(original, distilled.material);
  return lost.empty() ? text : fmt::format("{}The model has no {}.\n", text, fmt::join(lost, ", "));
}

std::string steps_text(const distill::Distilled& distilled, const Style& style) {
  if (distilled.steps.empty()) return "No rule was applied.\n";
  TextTable table("llll", {"rule", "written at", "applied to", "at"});
  for (const auto& [rule, term, location] : distilled.steps) {
    table.add({rule.text, place_text(rule.file, rule.line), term,
               location.file == nullptr ? "" : place_text(location.file->path, location.line)});
  }
  return style.bold("Rules applied") + '\n' + table.text(style);
}

std::string constant_text(const baking::Texture& constant) {
  const std::string numbers = fmt::format("{:.6g}", fmt::join(constant.values, ", "));
  return constant.channels == 1 ? numbers : '(' + numbers + ')';
}

std::string texture_text(const baking::Texture& texture, baking::PixelFormat format) {
  const baking::Encoding encoding = baking::encoding_of(texture, format);
  const std::string size = fmt::format("{} x {}", texture.width, texture.height);
  if (texture.meaning == baking::Meaning::kDirection) return size + ", in tangent space";
  std::string text = size + (encoding.is_srgb ? ", sRGB" : ", linear");
  if (encoding.scale != 1) text += fmt::format(", to be multiplied by {}", encoding.scale);
  if (encoding.offset != 0) text += fmt::format(" and then lowered by {}", -encoding.offset);
  return text;
}

std::string baked_text(const baking::BakedValues& baked, const baking::StoredValues& stored,
                       baking::PixelFormat format, const Style& style) {
  TextTable table("lll");
  for (std::size_t i = 0; i < baked.requests.size(); ++i) {
    const std::string& path = baked.requests[i].path;
    const baking::Texture& texture = *baked.bake.textures[i];
    const Node& node = *baked.source.at(path);
    if (const std::optional<baking::StoredPlace>& place = stored.places[i]) {
      table.add({path, stored.files[place->file].path.string(),
                 (place->channels.empty() ? "" : place->channels + " of ") +
                     texture_text(texture, format)});
    } else if (texture.is_constant() && !node.is_constant() && !node.calls("::state::normal")) {
      table.add({path, "a constant", constant_text(texture)});
    }
  }
  if (table.empty()) return "Every value is a constant, so there is no texture.\n";
  const baking::UvRange& range = baked.bake.range;
  return style.bold(fmt::format("Baked, from ({}, {}) to ({}, {})", range.u0, range.v0, range.u1,
                                range.v1)) +
         '\n' + table.text(style);
}

}  // namespace traxlab::app
