// What a renderer shares with generated code, in C++ or CUDA, on any target but GLSL and HLSL.
#ifndef MDL_TYPES_H
#define MDL_TYPES_H

struct MdlFloat2 {
  float x, y;
};
struct MdlFloat3 {
  float x, y, z;
};
struct MdlFloat4 {
  float x, y, z, w;
};
struct MdlInt2 {
  int x, y;
};
struct MdlInt3 {
  int x, y, z;
};
struct MdlInt4 {
  int x, y, z, w;
};

/// The shading point, in world space.
struct MdlState {
  MdlFloat3 normal;
  MdlFloat3 geom_normal;
  MdlFloat3 position;
  float animation_time;
  // Each has an element for every texture space.
  const MdlFloat3* text_coords;
  const MdlFloat3* tangent_u;
  const MdlFloat3* tangent_v;
  // What init leaves for evaluate, sample and pdf. No texturing function reads or writes it.
  MdlFloat4* text_results;
  // Only code whose large tables were written apart reads this.
  const void* ro_data_segment;
  // The first three rows of each matrix; a row's w is its translation.
  const MdlFloat4* world_to_object;
  const MdlFloat4* object_to_world;
  int object_id;
  float meters_per_scene_unit;
  MdlFloat3 motion;
  MdlFloat3 direction;
  // The change from one pixel to the next. Only code with derivatives reads these.
  MdlFloat3 position_dx;
  MdlFloat3 position_dy;
  const MdlFloat3* text_coords_dx;
  const MdlFloat3* text_coords_dy;
};

/// Every texturing function. `result`, `arguments` and `inputs` hold 32-bit words, in the layout
/// of an argument block. `resources` is the built-in runtime's words, or else is passed on to the
/// renderer's runtime. What a function does not read may be null.
using MdlFunction = void(void* result, const MdlState* state, const void* resources,
                         const void* arguments, const void* inputs);

// Distribution functions. Every direction is a unit vector that points away from the shading
// point. The state's normals are those of the front, whichever side k1 is on.

/// What a sample did: one of the first three kinds and one of the next two, or else absorption.
enum MdlEvent {
  MDL_EVENT_ABSORB = 0,
  MDL_EVENT_DIFFUSE = 1,
  MDL_EVENT_GLOSSY = 2,
  MDL_EVENT_SPECULAR = 4,
  MDL_EVENT_REFLECTION = 8,
  MDL_EVENT_TRANSMISSION = 16,
  MDL_EVENT_EMISSION = 32,  ///< alone, from an EDF
};

/// As the x of `ior1` or `ior2`, it stands for the material's own `ior`.
#define MDL_USE_MATERIAL_IOR (-1.0f)

// Hair BSDFs and VDFs take these three records too.

struct MdlBsdfEvaluateData {
  MdlFloat3 ior1;  ///< of the medium on k1's side
  MdlFloat3 ior2;  ///< of the other side
  MdlFloat3 k1;    ///< outgoing: toward the eye
  MdlFloat3 k2;    ///< incoming: toward the light
  // Results.
  MdlFloat3 bsdf;  ///< times |dot(normal, k2)|
  float pdf;       ///< of sampling k2, by solid angle
};

struct MdlBsdfSampleData {
  MdlFloat3 ior1;
  MdlFloat3 ior2;
  MdlFloat3 k1;
  MdlFloat3 xi;  ///< random numbers in [0, 1)
  // Results.
  MdlFloat3 k2;
  float pdf;  ///< 0 for a specular event
  MdlFloat3 bsdf_over_pdf;
  int event_type;  ///< of MdlEvent
};

struct MdlBsdfPdfData {
  MdlFloat3 ior1;
  MdlFloat3 ior2;
  MdlFloat3 k1;
  MdlFloat3 k2;
  // Result.
  float pdf;
};

struct MdlEdfEvaluateData {
  MdlFloat3 k1;  ///< outgoing
  // Results.
  float cos;      ///< |dot(normal, k1)|
  MdlFloat3 edf;  ///< radiance for a radiant exitance of 1
  float pdf;
};

struct MdlEdfSampleData {
  MdlFloat3 xi;
  // Results.
  MdlFloat3 k1;
  float pdf;
  MdlFloat3 edf_over_pdf;  ///< edf * cos / pdf
  int event_type;
};

struct MdlEdfPdfData {
  MdlFloat3 k1;
  // Result.
  float pdf;
};

/// Call it once at a shading point, before the others. It replaces the state's normal by the
/// material's geometry.normal, and fills text_results.
using MdlInitFunction = void(MdlState* state, const void* resources, const void* arguments);

template <class Data>
using MdlDataFunction = void(Data* data, const MdlState* state, const void* resources,
                             const void* arguments);
using MdlBsdfEvaluateFunction = MdlDataFunction<MdlBsdfEvaluateData>;
using MdlBsdfSampleFunction = MdlDataFunction<MdlBsdfSampleData>;
using MdlBsdfPdfFunction = MdlDataFunction<MdlBsdfPdfData>;
using MdlEdfEvaluateFunction = MdlDataFunction<MdlEdfEvaluateData>;
using MdlEdfSampleFunction = MdlDataFunction<MdlEdfSampleData>;
using MdlEdfPdfFunction = MdlDataFunction<MdlEdfPdfData>;

#endif
