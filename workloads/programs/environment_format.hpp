// The words of an environment map: a header, the rows from the bottom, then the texels.
#pragma once

namespace environment_format {

constexpr int kWidth = 0, kHeight = 1;
constexpr int kTurn = 2;             ///< added to u, from 0 to 1
constexpr int kDensityOfWeight = 3;  ///< times a texel's weight, its density for each steradian
constexpr int kMeanRadiance = 4;
constexpr int kHeaderWords = 8;

constexpr int kRowChance = 0;                ///< of this row or a lower one
constexpr int kRowBottom = 1, kRowRise = 2;  ///< the least y of its directions, and their range
constexpr int kRowWords = 3;

/// Red, green and blue come first. The chance is of this texel or an earlier one of its row.
constexpr int kTexelWeight = 3, kTexelChance = 4;
constexpr int kTexelWords = 5;

}  // namespace environment_format
