// Bound by loads that hit the L1: rings are drawn in red, and then blurred into green.
#include "trax.hpp"

void trax_main() {
  constexpr int kRadius = 6;
  constexpr int kTaps = (2 * kRadius + 1) * (2 * kRadius + 1);
  const int width = GetXRes();
  const int pixels = width * GetYRes();
  const int frame = GetFrameBuffer();

  for (int pixel = atomicinc(0); pixel < pixels; pixel = atomicinc(0)) {
    const int y = pixel / width;
    const int x = pixel - y * width;
    storef(((x * x + y * y) & 2048) != 0 ? 1.F : 0.F, frame + 3 * pixel);
  }
  barrier(1);

  const int margin = kRadius * (width + 1);
  for (int pixel = margin + atomicinc(2); pixel < pixels - margin; pixel = margin + atomicinc(2)) {
    float sum = 0;
    for (int y = -kRadius; y <= kRadius; ++y) {
      for (int x = -kRadius; x <= kRadius; ++x) sum += loadf(frame + 3 * (pixel + y * width + x));
    }
    storef(sum / kTaps, frame + 3 * pixel, 1);
  }
}
