// A comparison of forms as a table, as JSON and as a page.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/console/text_table.hpp"
#include "app/material/forms/forms.hpp"
#include "app/page/page.hpp"
#include "sim/cost/cost.hpp"

namespace traxlab::app {
namespace {

constexpr int kFormsFormat = 1;
/// Differences are shown this many times as large.
constexpr float kDifferenceGain = 4;

std::string error_text(double error) { return fmt::format("{:.2f}%", 100 * error); }

nlohmann::ordered_json forms_data(const FormComparison& comparison) {
  nlohmann::ordered_json data = {
      {"format", kFormsFormat}, {"material", comparison.material}, {"machine", comparison.machine}};
  if (comparison.budget) {
    data["budget"] = *comparison.budget;
    data["chosen"] = comparison.cheapest_within(*comparison.budget).name;
  }
  for (const Form& form : comparison.forms) {
    data["forms"].push_back({{"name", form.name},
                             {"model", form.model},
                             {"baked", form.is_baked},
                             {"error", form.error},
                             {"cycles_per_point", form.measures.cycles},
                             {"frame_cycles", form.measures.frame_cycles},
                             {"code_bytes", form.measures.code_bytes},
                             {"texture_bytes", form.measures.texture_bytes}});
  }
  return data;
}

scene::Picture mean_picture(const Form& form) {
  scene::Picture mean = form.pictures[0];
  for (std::size_t i = 0; i < mean.rgb.size(); ++i)
    mean.rgb[i] = (mean.rgb[i] + form.pictures[1].rgb[i]) / 2;
  return mean;
}

std::string png_address(const scene::Picture& picture) {
  return "data:image/png;base64," + base64(scene::encode_image(picture, scene::ImageFormat::kPng));
}

}  // namespace

std::string forms_text(const FormComparison& comparison, const Style& style) {
  const Form* chosen =
      comparison.budget ? &comparison.cheapest_within(*comparison.budget) : nullptr;
  const auto gain = [&](const Form& form) {
    return sim::ratio(comparison.forms.front().measures.cycles, form.measures.cycles);
  };
  TextTable table("lrrrrrrl", {"form", "error", "cycles a point", "speed-up", "frame cycles",
                               "code", "textures", ""});
  for (const Form& form : comparison.forms) {
    const auto& [cycles, frame_cycles, code_bytes, texture_bytes] = form.measures;
    table.add({form.name, error_text(form.error), with_commas(std::llround(cycles)),
               fmt::format("{:.2f}x", gain(form)), with_commas(frame_cycles),
               with_prefix(static_cast<double>(code_bytes), "B"),
               with_prefix(static_cast<double>(texture_bytes), "B"),
               &form == chosen ? style.green("chosen") : ""});
  }
  std::string text = style.bold(fmt::format("{} on {}", comparison.material, comparison.machine)) +
                     '\n' + table.text(style);
  if (chosen == nullptr) return text;
  return fmt::format(
      "{}\nThe cheapest form within {} is '{}': {:.2f} times as fast, with an error of {}.\n", text,
      error_text(*comparison.budget), chosen->name, gain(*chosen), error_text(chosen->error));
}

std::string forms_json(const FormComparison& comparison) {
  return forms_data(comparison).dump(2, ' ', false, nlohmann::json::error_handler_t::replace) +
         '\n';
}

std::string forms_page(const FormComparison& comparison) {
  nlohmann::ordered_json data = forms_data(comparison);
  data["gain"] = kDifferenceGain;
  const scene::Picture original = mean_picture(comparison.forms.front());
  for (std::size_t i = 0; i < comparison.forms.size(); ++i) {
    scene::Picture picture = mean_picture(comparison.forms[i]);
    data["forms"][i]["picture"] = png_address(picture);
    for (std::size_t at = 0; at < picture.rgb.size(); ++at) {
      picture.rgb[at] = kDifferenceGain * std::abs(picture.rgb[at] - original.rgb[at]);
    }
    data["forms"][i]["difference"] = png_address(picture);
  }
  return make_page(comparison.material, data,
                   {"app/material/forms/forms.css", "app/material/forms/forms.js"});
}

}  // namespace traxlab::app
