// Calls the MDL materials that `tracer::link_materials` has linked, and counts what each costs.
#pragma once

#include "surface_point.hpp"

// The generated source defines these. The linker sees the constants, and drops the code for what
// no material can do.
extern "C" const void* const mdl_functions[][material_format::kFunctions];
extern "C" const char mdl_counters[][material_format::kCounters][material_format::kCounterLetters];
extern "C" MdlFloat4 mdl_caches[];
extern "C" const int mdl_cache_size;
extern "C" const bool mdl_has_emission, mdl_has_cutouts, mdl_has_volumes, mdl_has_hair;

/// What all the materials of a scene share.
struct Materials {
  int table;      ///< the address of LinkedMaterials::table
  int resources;  ///< and that of its `resources`
  float time = 0;
  float meters_per_unit = 1;

  /// Whether the material has that flag of material_format.
  bool has(int material, int flag) const {
    return (loadi(record(material), material_format::kFlags) & flag) != 0;
  }
  int record(int material) const { return table + material * material_format::kRecordWords; }
};

/// A material at a point. Those that are initialised at the same time need a `cache` each.
class Shader {
 public:
  OUT_OF_LINE Shader(const Materials& materials, const SurfacePoint& point, int cache = 0)
      : material_(point.material),
        record_(materials.record(material_)),
        flags_(loadi(record_, material_format::kFlags)),
        functions_(mdl_functions[loadi(record_, material_format::kCode)]),
        resources_(trax_pointer(materials.resources)),
        arguments_(trax_pointer(materials.table + loadi(record_, material_format::kArguments))),
        state_(point, materials.time, materials.meters_per_unit,
               mdl_caches + cache * mdl_cache_size) {
    count(material_format::kPoints, 1);
  }

  bool has(int flag) const { return (flags_ & flag) != 0; }
  /// For other functions of the same link unit.
  const MdlState& state() const { return state_; }

  /// Comes before the next four. `part` is material_format's kSurface or kVolume.
  void init(int part = material_format::kSurface) {
    part_ = part;
    call<MdlInitFunction>(part + material_format::kInit, &state_, resources_, arguments_);
  }
  void evaluate(MdlBsdfEvaluateData& data) const { fill(part_ + material_format::kEvaluate, data); }
  void sample(MdlBsdfSampleData& data) const { fill(part_ + material_format::kSample, data); }
  void pdf(MdlBsdfPdfData& data) const { fill(part_ + material_format::kPdf, data); }

  /// The radiance that leaves along a direction, if the material has kEmits.
  Color emission(Vector direction) const {
    MdlEdfEvaluateData data;
    data.k1 = to_mdl(direction);
    fill(material_format::kEmission, data);
    const bool is_front = dot(direction, from_mdl(state_.geom_normal)) >= 0;
    if (!has(is_front ? material_format::kFrontIsPower : material_format::kBackIsPower)) {
      return from_mdl(data.edf);
    }
    const float meters = state_.meters_per_scene_unit;
    return from_mdl(data.edf) * (loadf(record_, material_format::kInverseArea) / (meters * meters));
  }

  /// From 0 to 1. It comes before `init`, which changes the normal.
  float opacity() const {
    if (!mdl_has_cutouts || !has(material_format::kHasCutout)) return 1;
    return min(1.F, max(0.F, value<float>(material_format::kOpacity)));
  }

  /// A field, by its column of mdl_functions. Those of the volume need kHasVolume.
  template <class Value>
  Value value(int function) const {
    Value result;
    call<MdlFunction>(function, &result, &state_, resources_, arguments_, nullptr);
    return result;
  }

 private:
  template <class Data>
  void fill(int function, Data& data) const {
    call<MdlDataFunction<Data>>(function, &data, &state_, resources_, arguments_);
  }

  template <class Function, class... Arguments>
  TRAX_INLINE void call(int column, Arguments... arguments) const {
    const auto function = reinterpret_cast<Function*>(const_cast<void*>(functions_[column]));
    const unsigned start = trax_clock();
    function(arguments...);
    count(material_format::kCycles, trax_clock() - start);
  }

  /// The host has no cycles to share out.
  TRAX_INLINE void count(int counter, unsigned amount) const {
    if (TRAX) trax_count(mdl_counters[material_][counter], amount);
  }

  const int material_, record_, flags_;
  const void* const* const functions_;
  const void *const resources_, *const arguments_;
  int part_;
  PointState state_;
};
