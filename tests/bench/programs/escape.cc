// Bound by one chain of arithmetic, whose length differs from pixel to pixel: the Mandelbrot set.
#include "trax.hpp"

void trax_main() {
  constexpr int kMostSteps = 128;
  const int width = GetXRes();
  const int pixels = width * GetYRes();
  const float pixel_size = 2.5F / static_cast<float>(width);
  const int frame = GetFrameBuffer();

  for (int pixel = atomicinc(0); pixel < pixels; pixel = atomicinc(0)) {
    const int row = pixel / width;
    const float real = static_cast<float>(pixel - row * width) * pixel_size - 2.F;
    const float imaginary = static_cast<float>(row) * pixel_size - 1.25F;
    float x = 0;
    float y = 0;
    int steps = 0;
    for (; steps < kMostSteps && x * x + y * y < 4.F; ++steps) {
      const float next_x = x * x - y * y + real;
      y = 2.F * x * y + imaginary;
      x = next_x;
    }
    for (int channel = 0; channel < 3; ++channel) {
      storef(static_cast<float>(steps) / kMostSteps, frame + 3 * pixel, channel);
    }
  }
}
