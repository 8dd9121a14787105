#include "compiler/distill/measured_fit.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "compiler/backend/measured/measurement.hpp"

namespace traxlab::distill {
namespace {

using Rgb = std::array<double, 3>;

/// The directions of one cell of the table.
struct MeasuredCell {
  Rgb albedo;    // that the BSDF would have, were it this everywhere
  double share;  // of the hemisphere, weighted by the cosine
  double slope;  // of the facet that reflects the view into it
};

std::vector<MeasuredCell> cells_seen(const backend::MeasuredPart& part) {
  const double step = std::numbers::pi / 2 / static_cast<double>(part.polar_steps);
  const std::size_t view_step = part.polar_steps / 3;
  const double view = (static_cast<double>(view_step) + 0.5) * step;
  const auto around = static_cast<double>(part.azimuth_steps);
  std::vector<MeasuredCell> cells;
  for (std::size_t ring = 0; ring < part.polar_steps; ++ring) {
    const double polar = (static_cast<double>(ring) + 0.5) * step;
    for (std::size_t turn = 0; turn < part.azimuth_steps; ++turn) {
      const double azimuth = (static_cast<double>(turn) + 0.5) * std::numbers::pi / around;
      const double across = std::hypot(std::sin(view) + std::sin(polar) * std::cos(azimuth),
                                       std::sin(polar) * std::sin(azimuth));
      const float* value = &part.colors[part.index(view_step, ring, turn)];
      cells.push_back(
          {{std::numbers::pi * value[0], std::numbers::pi * value[1], std::numbers::pi * value[2]},
           std::sin(2 * polar) * std::sin(step) / around,
           across / (std::cos(view) + std::cos(polar))});
    }
  }
  return cells;
}

/// The cell at which half of the weight has been passed, in the order of `key`.
const MeasuredCell& median_cell(std::vector<MeasuredCell>& cells, const auto& key,
                                const auto& weight) {
  std::ranges::sort(cells, {}, key);
  double left = 0;
  for (const MeasuredCell& cell : cells) left += weight(cell) / 2;
  for (const MeasuredCell& cell : cells) {
    if ((left -= weight(cell)) <= 0) return cell;
  }
  return cells.back();
}

Rgb mean_albedo(const std::vector<MeasuredCell>& cells) {
  Rgb sum = {};
  for (const MeasuredCell& cell : cells) {
    for (int c = 0; c < 3; ++c) sum[c] += cell.albedo[c] * cell.share;
  }
  return sum;
}

double brightness(const Rgb& color) { return color[0] + color[1] + color[2]; }

ir::Value color_value(const Rgb& color) {
  std::vector<ir::Value> parts;
  for (const double part : color) parts.push_back(ir::Value::of_float(static_cast<float>(part)));
  return ir::Value::of_parts(ir::color_type(), parts);
}

}  // namespace

// A highlight fills under half of the hemisphere, so the median is the diffuse part. Half of what
// rises above it has a facet steeper than a GGX lobe's alpha.
ir::Value fit_measurement(const ir::Resource& measurement, const ir::Type* type) {
  if (measurement.file.empty()) return ir::Value::zero(type);
  const backend::Measurement parts = backend::read_mbsdf(measurement.file);
  std::vector<MeasuredCell> cells = cells_seen(parts[0]);
  Rgb glossy = mean_albedo(cells);
  Rgb diffuse = median_cell(
                    cells, [](const MeasuredCell& cell) { return brightness(cell.albedo); },
                    [](const MeasuredCell& cell) { return cell.share; })
                    .albedo;
  for (int c = 0; c < 3; ++c) {
    diffuse[c] = std::min(diffuse[c], glossy[c]);
    glossy[c] -= diffuse[c];
  }
  const double alpha =
      median_cell(cells, &MeasuredCell::slope, [&](const MeasuredCell& cell) {
        return cell.share * std::max(brightness(cell.albedo) - brightness(diffuse), 0.);
      }).slope;
  return ir::Value::of_parts(type, {color_value(diffuse), color_value(glossy),
                                    ir::Value::of_float(static_cast<float>(std::min(alpha, 1.))),
                                    color_value(mean_albedo(cells_seen(parts[1])))});
}

}  // namespace traxlab::distill
