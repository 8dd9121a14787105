#include "compiler/graph/animation.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace traxlab::graph {
namespace {

struct WeightedValue {
  const ir::Value* value;
  double weight;
};

/// The weighted sum of each number in the values. Whatever is no number comes from the first.
ir::Value weighted_sum(std::span<const WeightedValue> terms) {
  const ir::Value& first = *terms.front().value;
  const ir::Type* type = first.type();
  if (type->is_compound()) {
    std::vector<ir::Value> parts;
    for (int i = 0; i < type->part_count(); ++i) {
      std::vector<WeightedValue> inner;
      for (const auto& [value, weight] : terms) inner.push_back({&(*value)[i], weight});
      parts.push_back(weighted_sum(inner));
    }
    return ir::Value::of_parts(type, std::move(parts));
  }
  if (!type->is_scalar() || type == ir::bool_type()) return first;
  double sum = 0;
  for (const auto& [value, weight] : terms) {
    sum += weight * (type == ir::int_type()     ? static_cast<double>(value->as_int())
                     : type == ir::float_type() ? static_cast<double>(value->as_float())
                                                : value->as_double());
  }
  if (type == ir::float_type()) return ir::Value::of_float(static_cast<float>(sum));
  if (type == ir::double_type()) return ir::Value::of_double(sum);
  return ir::Value::of_int(
      static_cast<std::int32_t>(std::clamp<double>(std::round(sum), INT32_MIN, INT32_MAX)));
}

/// Hermite's cubic from key `i` to the next. An end key's slope is that of its one segment.
ir::Value spline_at(const std::vector<Key>& keys, std::size_t i, double s) {
  const Key& before = keys[i == 0 ? 0 : i - 1];
  const Key& after = keys[std::min(i + 2, keys.size() - 1)];
  const double span = keys[i + 1].time - keys[i].time;
  const double arrived = s * s * (3 - 2 * s);
  const double leaving = s * (1 - s) * (1 - s) * span / (keys[i + 1].time - before.time);
  const double arriving = s * s * (s - 1) * span / (after.time - keys[i].time);
  return weighted_sum(std::array<WeightedValue, 4>{{{&keys[i].value, 1 - arrived - arriving},
                                                    {&keys[i + 1].value, arrived + leaving},
                                                    {&before.value, -leaving},
                                                    {&after.value, arriving}}});
}

double time_within_keys(const Animation& animation, double time) {
  if (animation.repeat == Repeat::kHold) return time;
  const double first = animation.keys.front().time;
  const double length = animation.keys.back().time - first;
  const double period = animation.repeat == Repeat::kMirror ? 2 * length : length;
  const double phase = time - first - period * std::floor((time - first) / period);
  return first + (phase > length ? period - phase : phase);
}

}  // namespace

ir::Value blend(const ir::Value& a, const ir::Value& b, double share) {
  if (share == 0 || share == 1) return share == 0 ? a : b;
  return weighted_sum(std::array<WeightedValue, 2>{{{&a, 1 - share}, {&b, share}}});
}

ir::Value Animation::at(double time) const {
  if (!changes()) return keys.front().value;
  time = time_within_keys(*this, time);
  const auto next = std::ranges::upper_bound(keys, time, {}, &Key::time);
  if (next == keys.begin()) return next->value;
  const auto last = next - 1;
  if (next == keys.end() || interpolation == Interpolation::kStep) return last->value;
  const double s = (time - last->time) / (next->time - last->time);
  if (interpolation == Interpolation::kSpline) return spline_at(keys, last - keys.begin(), s);
  return blend(last->value, next->value,
               interpolation == Interpolation::kSmooth ? s * s * (3 - 2 * s) : s);
}

}  // namespace traxlab::graph
