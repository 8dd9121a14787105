// The lights at the point being shaded, and most of frame_runtime.mdl.
#pragma once

#include "layer.hpp"

/// As in lighting.mdl.
struct Light {
  Vector direction;
  Color irradiance, ambient;
};

/// What generated code can ask about, beyond its state.
class Shading {
 public:
  void begin(const Hit& hit, Vector toward_eye, bool has_transfer) {
    hit_ = hit;
    toward_eye_ = toward_eye;
    has_transfer_ = has_transfer;
    light_count_ = pass.light_count;
    known_ = -1;
  }

  /// No light falls on a background.
  void leave_surfaces(Vector toward_eye) {
    begin({}, toward_eye, false);
    light_count_ = 0;
  }

  /// A shader asks for each of a light's three parts in turn, so the last light is kept.
  const Light& light(int index, const MdlState& state) {
    if (index != known_) compute(index, state);
    return light_;
  }

  int light_count() const { return light_count_; }
  Vector toward_eye() const { return toward_eye_; }
  bool has_transfer() const { return has_transfer_; }
  Vector transfer(int triple) const {
    const bool exists = has_transfer_ && triple >= 0 && triple < 3;
    return exists ? Layer::transfer(hit_, triple) : Vector{};
  }

 private:
  OUT_OF_LINE void compute(int index, const MdlState& state) {
    const int count = light_count_;
    light_count_ = 0;  // a light sees no lights, so none can call itself
    light_ = index >= 0 && index < count
                 ? call<Light>(trax_pointer<const pass_format::Call>(pass.lights)[index], state)
                 : Light{};
    light_count_ = count;
    known_ = index;
  }

  Hit hit_ = {};
  Vector toward_eye_ = {0, 0, 1};
  bool has_transfer_ = false;
  int light_count_ = 0;
  int known_ = -1;
  Light light_ = {};
};

inline Shading shading;

// What generated code calls. Only passes.cc includes this.
// NOLINTBEGIN(misc-definitions-in-headers)
extern "C" {

int mdl_frame_light_count(const MdlState*, const void*) { return shading.light_count(); }

MdlFloat3 mdl_frame_light_direction(const MdlState* state, const void*, int index) {
  return to_mdl(shading.light(index, *state).direction);
}

MdlFloat3 mdl_frame_light_irradiance(const MdlState* state, const void*, int index) {
  return to_mdl(shading.light(index, *state).irradiance);
}

MdlFloat3 mdl_frame_light_ambient(const MdlState* state, const void*, int index) {
  return to_mdl(shading.light(index, *state).ambient);
}

int mdl_frame_has_transfer(const MdlState*, const void*) { return shading.has_transfer(); }

MdlFloat3 mdl_frame_transfer(const MdlState*, const void*, int triple) {
  return to_mdl(shading.transfer(triple));
}

MdlFloat2 mdl_frame_screen_position(const MdlState*, const void*) { return screen_position; }

MdlInt2 mdl_frame_target_size(const MdlState*, const void*) {
  const bool is_cube = pass.view.lens == pass_format::Lens::kCube;
  return {pass.target.width, is_cube ? pass.target.width : pass.target.height};
}

MdlFloat3 mdl_frame_toward_eye(const MdlState*, const void*) {
  return to_mdl(shading.toward_eye());
}

}  // extern "C"
// NOLINTEND(misc-definitions-in-headers)
