// What a path is inside of: indices of refraction, and homogeneous volumes.
#pragma once

#include "materials.hpp"

// From tracer.mdl. The C library's would round differently under --native.
extern "C" MdlFunction tracer_transmittance, tracer_free_path;

struct Medium {
  int material;
  bool entered_from_back;  ///< so that a surface whose front is inside still encloses it
  bool is_clear;           ///< then it has only an `ior`
  Color ior;
  Color extinction, scattering, emission;  ///< for each unit of length
  Vector entry_coordinate;                 ///< of the first texture space

  /// The one that a surface encloses. It must not be a thin wall.
  static Medium behind(const Shader& shader, const SurfacePoint& point, bool from_back) {
    namespace format = material_format;
    Medium medium = {point.material, from_back, true, shader.value<Color>(format::kIor)};
    if (!mdl_has_volumes || !shader.has(format::kHasVolume)) return medium;
    const auto for_each_unit = [&](int function) {
      const Color each_meter = shader.value<Color>(function);
      return Color{max(0.F, each_meter.x), max(0.F, each_meter.y), max(0.F, each_meter.z)} *
             shader.state().meters_per_scene_unit;
    };
    medium.is_clear = false;
    medium.scattering = for_each_unit(format::kScattering);
    medium.extinction = for_each_unit(format::kAbsorption) + medium.scattering;
    medium.emission = for_each_unit(format::kVolumeEmission);
    medium.entry_coordinate = point.spaces[0];
    return medium;
  }

  /// The share of light that gets that far, by Beer's law.
  OUT_OF_LINE Color transmittance(float distance) const {
    const Color depth = extinction * distance;
    Color share;
    tracer_transmittance(&share, nullptr, nullptr, nullptr, &depth);
    return share;
  }

  /// All that it emits along a stretch, as seen from one end.
  Color glow(float distance) const {
    const Color left = transmittance(distance);
    const auto length = [&](float rate, float share) {
      const float depth = rate * distance;
      return depth < 0.01F ? distance * (1 - depth / 2) : (1 - share) / rate;
    };
    return emission * Color{length(extinction.x, left.x), length(extinction.y, left.y),
                            length(extinction.z, left.z)};
  }

  /// Draws how far a ray gets, up to `distance`, and multiplies `filter` by the weight of that.
  /// One channel decides, drawn by its share of the filter, and the density is the mean of all.
  float draw_distance(float distance, Vector random, Color& filter) const {
    const Color shares = filter * (1 / dot(filter, grey(1)));
    const float rate = random.y < shares.x              ? extinction.x
                       : random.y < shares.x + shares.y ? extinction.y
                                                        : extinction.z;
    float depth;
    tracer_free_path(&depth, nullptr, nullptr, nullptr, &random.x);
    const bool scatters = depth < rate * distance;
    const float reached = scatters ? min(depth / rate, distance) : distance;
    const Color left = transmittance(reached);
    const float density = dot(shares, scatters ? left * extinction : left);
    filter = filter * (scatters ? left * scattering : left) * (1 / max(density, 1e-30F));
    return reached;
  }
};

/// Objects may nest or overlap. Where they do, the last one entered fills the space.
class Media {
 public:
  // Every path makes a copy, so these write no more than will be read.
  Media() {
    stack_[0].is_clear = true;
    stack_[0].ior = grey(1);
  }
  Media(const Media& other) : Media() {
    while (top_ < other.top_) enter(other.stack_[top_ + 1]);
  }

  const Medium& current() const { return stack_[top_]; }

  /// The place of the medium that a ray would leave through that side of that material, or 0.
  int exit_from(int material, bool from_back) const {
    int place = top_;
    while (place > 0 &&
           (stack_[place].material != material || stack_[place].entered_from_back == from_back)) {
      --place;
    }
    return place;
  }
  bool is_current(int place) const { return place == top_; }
  const Medium& after_leaving(int place) const { return stack_[place == top_ ? top_ - 1 : top_]; }

  void leave(int place) {
    for (--top_; place <= top_; ++place) stack_[place] = stack_[place + 1];
  }
  /// One too many is passed over.
  void enter(const Medium& medium) { insert(medium, top_ + 1); }
  /// The same, as if it had been entered before all the rest.
  void surround(const Medium& medium) { insert(medium, 1); }

 private:
  static constexpr int kMostNested = 8;

  void insert(const Medium& medium, int place) {
    if (top_ == kMostNested) return;
    for (int i = ++top_; i > place; --i) stack_[i] = stack_[i - 1];
    stack_[place] = medium;
  }

  int top_ = 0;
  Medium stack_[kMostNested + 1];
};
