#include "tests/compiler/lobes/statistics.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/backend/target/mdl_types.h"
#include "tests/compiler/lobes/sampling.hpp"

namespace traxlab::test {
namespace {

using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

bool is_close(double a, double b, double tolerance) {
  return std::abs(a - b) <= tolerance * std::max(a, b) + 1e-7;
}

bool is_close(Triple a, Triple b, double tolerance) {
  return (a - b).length() <= tolerance * std::max(a.length(), b.length()) + 1e-7;
}

bool is_amount(double a) { return std::isfinite(a) && a >= 0; }
bool is_amount(Triple a) { return is_amount(a.x) && is_amount(a.y) && is_amount(a.z); }

/// Empty if nothing is wrong with it.
std::string fault_of(const Scatterer& scatterer, Triple k1, const Scatterer::Sample& sample) {
  if (sample.event == MDL_EVENT_ABSORB) {
    return sample.weight.length() == 0 ? "" : "it is absorbed, but has a weight";
  }
  if (!is_close(sample.k2.length(), 1, 1e-3)) return "it is no unit vector";
  const Triple normal = scatterer.setting.geom_normal;
  const bool crosses = k1.dot(normal) * sample.k2.dot(normal) < 0;
  if (scatterer.kind == Scatterer::Kind::kSurface &&
      (sample.event & (crosses ? MDL_EVENT_TRANSMISSION : MDL_EVENT_REFLECTION)) == 0) {
    return fmt::format("it is on the wrong side for event {}", sample.event);
  }
  if (!has_density(sample)) return sample.pdf == 0 ? "" : "it is specular, but has a pdf";
  const Scatterer::Value found = scatterer.evaluate(k1, sample.k2);
  const double pdf = scatterer.pdf(k1, sample.k2);
  if (!is_close(pdf, found.pdf, 1e-3) || !is_close(pdf, sample.pdf, 1e-3)) {
    return fmt::format("the pdf is {} from sample, {} from evaluate and {} from pdf", sample.pdf,
                       found.pdf, pdf);
  }
  const Triple weight = found.value * (1 / pdf);
  if (is_close(weight, sample.weight, 1e-3)) return "";
  return fmt::format("its weight is {}, but evaluate gives {}", text_of(sample.weight),
                     text_of(weight));
}

/// What should not change when k1 and k2 are swapped.
Triple symmetric_value(const Scatterer& scatterer, Triple k1, Triple k2) {
  const Triple value = scatterer.evaluate(k1, k2).value;
  if (scatterer.kind != Scatterer::Kind::kSurface) return value;
  const Setting& setting = scatterer.setting;
  const double ior = !setting.thin_walled && k2.dot(setting.geom_normal) < 0 ? setting.ior : 1;
  return value * (1 / (std::abs(k2.dot(setting.normal)) * ior * ior));
}

std::vector<Triple> awkward_directions(const Setting& setting) {
  std::vector<Triple> directions = {setting.normal, setting.geom_normal, {1, 0, 0}, {0, 1, 0}};
  for (const double cosine : {1e-20, 1e-7, 1e-3, 0.5, std::sqrt(5.0) / 3, 1 - 1e-7}) {
    directions.push_back(direction_at(cosine, 0));
    directions.push_back(direction_at(cosine, kHalfTurn));
  }
  for (const Triple direction : std::vector(directions)) directions.push_back(direction * -1);
  return directions;
}

AssertionResult samples_stay_finite(const Scatterer& scatterer, Triple k1) {
  const std::array<double, 3> ends = {0, 0.5, 1 - 0x1p-24};
  for (int i = 0; i < 27; ++i) {
    const Triple xi = {ends[i % 3], ends[i / 3 % 3], ends[i / 9]};
    const Scatterer::Sample sample = scatterer.sample(k1, xi);
    const bool is_unit = sample.event == MDL_EVENT_ABSORB || is_close(sample.k2.length(), 1, 1e-2);
    if (!is_amount(sample.weight) || !is_amount(sample.pdf) || !is_amount(sample.k2.length()) ||
        !is_unit) {
      return AssertionFailure() << fmt::format("from {}, xi {} gives k2 {}, weight {} and pdf {}",
                                               text_of(k1), text_of(xi), text_of(sample.k2),
                                               text_of(sample.weight), sample.pdf);
    }
  }
  return AssertionSuccess();
}

}  // namespace

Triple albedo(const Scatterer& scatterer, Triple k1, int samples) {
  Triple sum;
  for (int i = 0; i < samples; ++i)
    sum = sum + scatterer.sample(k1, even_triple(i, samples)).weight;
  return sum * (1.0 / samples);
}

AssertionResult passes_furnace(const Scatterer& scatterer, Triple k1, double least, double most) {
  const Triple found = albedo(scatterer, k1);
  if (is_amount(found) && found.least() >= least && found.largest() <= most) {
    return AssertionSuccess();
  }
  return AssertionFailure() << fmt::format("from {}, the albedo is {}, not from {} to {}",
                                           text_of(k1), text_of(found), least, most);
}

AssertionResult samples_agree(const Scatterer& scatterer, Triple k1) {
  Dice dice(1);
  for (int i = 0; i < 1000; ++i) {
    const Scatterer::Sample sample = scatterer.sample(k1, random_triple(dice));
    if (const std::string fault = fault_of(scatterer, k1, sample); !fault.empty()) {
      return AssertionFailure() << fmt::format("from {}, a sample goes to {}: {}", text_of(k1),
                                               text_of(sample.k2), fault);
    }
  }
  return AssertionSuccess();
}

AssertionResult is_reciprocal(const Scatterer& scatterer, double tolerance) {
  Dice dice(2);
  for (int i = 0; i < 2000; ++i) {
    const Triple k1 = random_direction(dice);
    const Scatterer::Sample sample = scatterer.sample(k1, random_triple(dice));
    const Triple k2 = i % 2 == 0 && has_density(sample) ? sample.k2 : random_direction(dice);
    const Triple normal = scatterer.setting.normal;
    if (std::min(std::abs(k1.dot(normal)), std::abs(k2.dot(normal))) < 0.01) continue;
    const Triple there = symmetric_value(scatterer, k1, k2);
    const Triple back = symmetric_value(scatterer, k2, k1);
    if (!is_close(there, back, tolerance) && !((there - back).length() < 1e-5)) {
      return AssertionFailure() << fmt::format(
                 "between {} and {} it is {} one way and {} the other", text_of(k1), text_of(k2),
                 text_of(there), text_of(back));
    }
  }
  return AssertionSuccess();
}

AssertionResult stays_finite(const Scatterer& scatterer) {
  const std::vector<Triple> directions = awkward_directions(scatterer.setting);
  for (const Triple k1 : directions) {
    for (const Triple k2 : directions) {
      const Scatterer::Value found = scatterer.evaluate(k1, k2);
      if (!is_amount(found.value) || !is_amount(found.pdf) || !is_amount(scatterer.pdf(k1, k2))) {
        return AssertionFailure() << fmt::format("from {} to {}, the value is {} and the pdf {}",
                                                 text_of(k1), text_of(k2), text_of(found.value),
                                                 found.pdf);
      }
    }
    if (AssertionResult result = samples_stay_finite(scatterer, k1); !result) return result;
  }
  return AssertionSuccess();
}

std::vector<Setting> awkward_settings(const Setting& setting) {
  std::vector<Setting> settings;
  for (const Triple normal : {direction_at(0.8), direction_at(0, 1), direction_at(-1)}) {
    settings.emplace_back(setting).normal = normal;
  }
  for (const Triple tangent : {setting.normal, Triple{}, Triple{1e30, 0, 1e30}}) {
    settings.emplace_back(setting).tangent = tangent;
  }
  for (const double ior : {1.0, 1.0011, 0.0, 1e30}) settings.emplace_back(setting).ior = ior;
  return settings;
}

std::string text_of(const Setting& setting) {
  std::string text;
  for (const auto& [path, numbers] : setting.arguments) {
    text += path;
    for (const double number : numbers) text += fmt::format(" {}", number);
    text += ", ";
  }
  return text + fmt::format("{}IOR {}, normal {}, tangent {}", setting.thin_walled ? "thin, " : "",
                            setting.ior, text_of(setting.normal), text_of(setting.tangent));
}

std::vector<Triple> usual_views() {
  return {direction_at(0.97, 0.4), direction_at(0.55, 2.2), direction_at(0.12, -1.1),
          direction_at(-0.8, 0.9)};
}

AssertionResult is_sound(const Scatterer& scatterer, double least_albedo, double most_albedo) {
  for (const Triple k1 : usual_views()) {
    AssertionResult result = passes_furnace(scatterer, k1, least_albedo, most_albedo);
    if (result) result = samples_agree(scatterer, k1);
    if (result) result = passes_chi_square(scatterer, k1);
    if (!result) return result;
    if (scatterer.kind == Scatterer::Kind::kEmitter) break;
  }
  return stays_finite(scatterer);
}

}  // namespace traxlab::test
