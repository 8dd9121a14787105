// Bound by branches and the local store: each pixel sorts random numbers, and shows the quartiles.
#include "trax.hpp"

void trax_main() {
  constexpr int kCount = 32;
  const int pixels = GetXRes() * GetYRes();
  const int frame = GetFrameBuffer();

  for (int pixel = atomicinc(0); pixel < pixels; pixel = atomicinc(0)) {
    unsigned state = pixel * 2654435761U;
    int sorted[kCount];
    for (int count = 0; count < kCount; ++count) {
      state = state * 1664525U + 1013904223U;
      const int value = static_cast<int>(state >> 24);
      int place = count;
      for (; place > 0 && sorted[place - 1] > value; --place) sorted[place] = sorted[place - 1];
      sorted[place] = value;
    }
    for (int channel = 0; channel < 3; ++channel) {
      const int quartile = sorted[(channel + 1) * kCount / 4];
      storef(static_cast<float>(quartile) / 256.F, frame + 3 * pixel, channel);
    }
  }
}
