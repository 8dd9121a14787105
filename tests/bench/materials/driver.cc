// Calls `shade` for every pixel, whether it is generated or written by hand.
#include "compiler/backend/target/mdl_types.h"
#include "trax.hpp"

extern "C" MdlFunction shade;

void trax_main() {
  const void* const resources = trax_pointer(trax_data("resources").address);
  const void* const arguments = trax_pointer(trax_data("arguments").address);
  const int width = GetXRes(), pixels = width * GetYRes(), frame_buffer = GetFrameBuffer();
  const float step = GetInvXRes();
  for (int pixel = atomicinc(0); pixel < pixels; pixel = atomicinc(0)) {
    const MdlState state = {.position = {float(pixel & 127) * step, float(pixel >> 7) * step, 0}};
    float color[3];
    shade(color, &state, resources, arguments, nullptr);
    for (int channel = 0; channel < 3; ++channel) {
      storef(color[channel], frame_buffer + 3 * pixel, channel);
    }
  }
}
