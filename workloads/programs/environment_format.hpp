// The words of an environment map: a header, the rows from the bottom, then the texels.
#pragma once

namespace environment_format {

constexpr int kWidth = 0, kHeight = 1;
constexpr int kTurn = 2;             ///< added to u, from 0 to 1
constexpr int kDensityOfWeight = 3;  ///< times a texel's weight, its density for each steradian
constexpr int kMeanRadiance = 4;
constexpr int kHeaderWords = 8;

/// An alias is two words: the chance of keeping this entry, and the one to take otherwise.
constexpr int kRowAlias = 0;
constexpr int kRowBottom = 2, kRowRise = 3;  ///< the least y of its directions, and their range
constexpr int kRowWords = 4;

/// Red, green and blue come first. The alias is among the texels of the row.
constexpr int kTexelWeight = 3, kTexelAlias = 4;
constexpr int kTexelWords = 6;

}  // namespace environment_format
