// The records that workloads/frame writes before each launch, and that the headers here read. Every
// member is made of 32-bit words, and every address counts words of global memory.
#pragma once

namespace pass_format {

enum class Kind : int { kPixels, kCamera, kShadowMap, kHarmonics, kTransfer, kPoints };
/// In the order of frame_types.mdl's target_format.
enum class Format : int { kFloats, kBytes, kSrgbBytes };
/// The first three are in the order of lighting.mdl's projection.
enum class Lens : int { kPerspective, kOrthographic, kAllAround, kCube };

/// In the order of field.mdl's field_mapping.
enum class FieldMapping : int { kLocal, kDominantAxis, kXy, kXz, kYz };

constexpr int kHarmonics = 9;
/// An environment is summed in this many parts, however many threads there are.
constexpr int kHarmonicParts = 256;
constexpr int kNoMaterial = -1;

struct Triple {
  float x, y, z;
};

/// A generated function, by its place in frame_functions, and its argument block.
struct Call {
  int function;
  int arguments;
};

/// Rows from the bottom. A cube's faces lie one above another, so `height` covers all six.
struct Target {
  int texels;
  int width;
  int height;
  Format format;
};

/// `z` has length 1. `x` and `y` reach from the picture's centre to its edges.
struct View {
  Lens lens;
  Triple position, x, y, z;
  float near;
};

/// One look of one object. A triangle's material word is an index into these.
struct Surface {
  int material;  ///< in the table of linked materials; or kNoMaterial, and it has a `shader`
  Call shader;
  int object_id;
  int has_transfer;
  int may_be_clear;  ///< if not, a shadow ray need not ask its look
  float object_to_world[3][4];
  float world_to_object[3][4];
};

/// The attributes of a raymarch_field, and kernels from field_kernels.mdl.
struct Field {
  Call step, look;
  Triple low, high;  ///< a box around it, in its own space
  int max_steps;
  float min_distance, max_distance, normal_distance;
  float occlusion, occlusion_distance;
  float fade;  ///< dist_to_color
  float texture_scale;
  FieldMapping mapping;
  Surface surface;
};

struct Points {
  int source;  ///< the texels of the points before this pass; or 0
  int steps;
  float seconds;  ///< in each step
};

/// A vertex that is given transfer coefficients.
struct Vertex {
  Triple position, normal;
  int rays;
};

/// The header's words lead to its BVH.
struct Layer {
  int surfaces;  ///< 0 if it has no triangles
  int corners;   ///< see MeshWorld
  int emitters;  ///< likewise, with `surfaces` as its materials
  int vertex_count;
  int vertices;
  int corner_vertices;  ///< for each triangle, three indices of `vertices`
  int transfer;         ///< kHarmonics floats for each vertex
  int may_be_clear;     ///< whether any of `surfaces` may
  int field_count;
  int fields;
};

/// Header word TRAX_START_CAMERA has its address.
struct Pass {
  Kind kind;
  Target target;
  int depth_texels;  ///< of a camera; 0 if nothing reads them
  Call kernel;       ///< each pixel, a camera's background, or the environment
  View view;
  Layer layer;
  int light_count;
  int lights;  ///< a Call for each
  int samples;
  int bounces;
  int traces_paths;
  int shows_steps;
  Triple fog;
  float fog_density;
  Points points;
  float time;
  int resources;
  int materials;
  int srgb_steps;  ///< for each byte, the least value that rounds to it
  int scratch;     ///< for the parts of kHarmonics
};

}  // namespace pass_format
