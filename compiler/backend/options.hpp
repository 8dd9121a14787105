// What a renderer chooses about generated code. docs/backends.md explains each choice.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

namespace traxlab::backend {

/// C++ serves TRaX, x86-64, LLVM IR and PTX: see toolchain::compile_library.
enum class Language : std::uint8_t { kCpp, kGlsl, kHlsl };

/// A member of MdlState, which target/mdl_types.h describes.
struct StateField {
  enum class Shape : std::uint8_t {
    kSingle,
    kPerTextureSpace,
    kMatrixRows,
    kSegment,  ///< a pointer to words; in a shader, the index of the first
    kCache,    ///< a pointer to float4s; in a shader, an array that is always a member
  };

  std::string_view name;
  int components = 3;
  Shape shape = Shape::kSingle;
  bool is_int = false;
  bool is_derivative = false;
};

inline constexpr std::array<StateField, 19> kStateFields = {{
    {"normal"},
    {"geom_normal"},
    {"position"},
    {"animation_time", 1},
    {"text_coords", 3, StateField::Shape::kPerTextureSpace},
    {"tangent_u", 3, StateField::Shape::kPerTextureSpace},
    {"tangent_v", 3, StateField::Shape::kPerTextureSpace},
    {"text_results", 4, StateField::Shape::kCache},
    {"ro_data_segment", 1, StateField::Shape::kSegment, true},
    {"world_to_object", 4, StateField::Shape::kMatrixRows},
    {"object_to_world", 4, StateField::Shape::kMatrixRows},
    {.name = "object_id", .components = 1, .is_int = true},
    {"meters_per_scene_unit", 1},
    {"motion"},
    {"direction"},
    {.name = "position_dx", .is_derivative = true},
    {.name = "position_dy", .is_derivative = true},
    {"text_coords_dx", 3, StateField::Shape::kPerTextureSpace, false, true},
    {"text_coords_dy", 3, StateField::Shape::kPerTextureSpace, false, true},
}};

/// Its place in kStateFields, or their number if there is no such field.
int find_state_field(std::string_view name);

/// Where generated code finds a field of the state, such as `normal`.
enum class StateAccess : std::uint8_t {
  kMember,    ///< state.normal
  kAccessor,  ///< mdl_state_normal(state), which the renderer defines
  kInput,     ///< mdl_normal, a shader input or global variable of the renderer's
  kZero,
};

enum class Runtime : std::uint8_t {
  kBuiltIn,   ///< reads the words that `pack_textures` gives
  kRenderer,  ///< calls the renderer's mdl_lookup_2d and its kin
};

struct CodeOptions {
  static constexpr int kMaxTextureSpaces = 64;
  static constexpr int kMaxTextResults = 4096;

  /// One for each of kStateFields.
  std::array<StateAccess, kStateFields.size()> state = {};
  /// How many the renderer provides. Reading any other gives zero.
  int texture_spaces = 1;
  /// The float4s behind the state's text_results. What does not fit is computed at each call.
  int text_results = 0;
  /// Carries the state's screen-space derivatives through to texture look-ups.
  bool derivatives = false;
  Runtime runtime = Runtime::kBuiltIn;
  /// The renderer defines frame_runtime.mdl's functions, whichever runtime it has for resources.
  bool in_frame = false;
  /// A constant table of more words than this goes to the read-only segment.
  std::uint32_t max_inline_words = 256;
  /// C++ only: the renderer holds that segment, as a shader's always does, and the state's
  /// ro_data_segment points to it. Otherwise it is part of the code.
  bool separate_read_only = false;
  /// C++ only: each statement's #line is its place in the MDL source.
  bool line_directives = true;
  /// Files of the renderer's whose text goes ahead of the generated functions, so that its
  /// accessors and runtime can be inlined.
  std::vector<std::filesystem::path> includes = {};

  /// `text_results`, or 0 if that field is mapped to zero.
  int cached_float4s() const;
  /// 0 if the field is not an array.
  int element_count(const StateField& field) const;
  /// By the names of kStateFields, or "all". Throws an InputError that gives the choices.
  void map_state(std::string_view field, StateAccess access);
};

}  // namespace traxlab::backend
