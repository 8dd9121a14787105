// Random numbers that are spread evenly over the samples of a pixel.
#pragma once

#include "../vector.hpp"

/// Each draw is a point of a rank-1 lattice, which the pixel's own stream shuffles and shifts. The
/// stream restarts for every sample, so that the nth draws of all of them share one lattice. On its
/// own, each sample sees independent uniform numbers.
class Sampler {
 public:
  Sampler(int pixel, unsigned sample) {
    trax_srand(pixel);
    for (unsigned bit = 1U << 31; sample != 0; sample >>= 1, bit >>= 1) {
      if ((sample & 1) != 0) reversed_ |= bit;
    }
  }

  /// Three numbers in [0, 1). The first two are the best spread.
  OUT_OF_LINE Vector next() const {
    const unsigned place = shuffled();
    // The generator is from Hickernell, Kritzer, Kuo and Nuyens, 2012.
    const float x = shifted(place), y = shifted(place * 364981U);
    return {x, y, shifted(place * 245389U)};
  }

 private:
  /// A bit changes only those above it, so the first 2^n samples stay a whole lattice (Laine and
  /// Karras, 2011).
  unsigned shuffled() const {
    const unsigned seed = __builtin_bit_cast(unsigned, trax_rand()) * 0x9E3779B1U;
    unsigned bits = (reversed_ + seed) * (seed >> 16 | 1);
    bits ^= bits * 0x6C50B47CU;
    return bits ^ bits * 0xB82F1E52U;
  }

  static float shifted(unsigned fraction) {
    const float sum = static_cast<float>(static_cast<int>(fraction >> 8)) * 0x1p-24F + trax_rand();
    return sum < 1 ? sum : sum - 1;
  }

  unsigned reversed_ = 0;  // the sample's number
};
