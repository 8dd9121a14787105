// The arrays that workloads/tracer makes on the host, and that the headers here read. Offsets count
// words from the start of their array.
#pragma once

inline constexpr char kBrokenPixelsCounter[] = "pixels that are not finite";

/// A record for each material, and then the argument blocks.
namespace material_format {

constexpr int kCode = 0;  ///< its row of mdl_functions
constexpr int kFlags = 1;
constexpr int kArguments = 2;
constexpr int kInverseArea = 3;  ///< of all that is made of it, in scene units
constexpr int kRecordWords = 4;

// The flags. Where one of the first three is clear, the material's arguments rule it out.
constexpr int kEmits = 1, kHasCutout = 2, kHasVolume = 4;
constexpr int kIsHair = 8, kIsOneSided = 16, kIsUnlit = 32;
constexpr int kFrontIsPower = 64, kBackIsPower = 128;

// The columns of mdl_functions. A surface, or hair, and a volume each have the first four.
constexpr int kInit = 0, kEvaluate = 1, kSample = 2, kPdf = 3;
constexpr int kSurface = 0, kVolume = 4;
constexpr int kEmission = 8, kOpacity = 9, kThinWalled = 10, kIor = 11;
constexpr int kAbsorption = 12, kScattering = 13, kVolumeEmission = 14;
constexpr int kFunctions = 15;

// The columns of mdl_counters, which holds the names under which each material's work is counted.
constexpr int kCycles = 0, kPoints = 1;
constexpr int kCounters = 2, kCounterLetters = 24;

constexpr int kMostTextureSpaces = 4;
/// Points that can be shaded at once: each needs its own text_results.
constexpr int kCaches = 2;

}  // namespace material_format

/// A count, then for each item the chance of drawing it or an earlier one. The items follow.
namespace choice_format {

constexpr int kCount = 0, kChances = 1;

}  // namespace choice_format

/// An item of the choice of lamps: a point, spot or directional light.
namespace lamp_format {

constexpr int kIsDirectional = 0, kPosition = 1, kDirection = 4, kIntensity = 7;
constexpr int kInverseRange = 10;
/// The cosine from the axis, times the one and plus the other, is 0 to 1 across a cone's edge.
constexpr int kConeScale = 11, kConeOffset = 12;
constexpr int kWords = 13;

}  // namespace lamp_format

/// For each corner of each triangle: its tangents, and then every texture space but the first.
namespace corner_format {

constexpr int kTangentU = 0, kTangentV = 3, kSpaces = 6;
constexpr int words(int texture_spaces) { return kSpaces + 3 * (texture_spaces - 1); }

}  // namespace corner_format
