// A program for environment_test. Each triple of pixels holds a direction, its light and its pdf.
// The direction is drawn with two given numbers, or with --param directions=1 it is given.
#include "environment.hpp"

void trax_main() {
  const Environment environment(trax_data("map").address);
  const TraxData given = trax_data("numbers");
  const bool are_directions = trax_param_int("directions", 0) != 0;
  for (int i = atomicinc(0); i < given.words / 3; i = atomicinc(0)) {
    const Vector numbers = load_vector(given.address + 3 * i);
    const Vector direction = are_directions ? numbers : environment.sample(numbers.x, numbers.y);
    const EnvironmentLight light = environment.at(direction);
    const float results[] = {
        direction.x,      direction.y,      direction.z, light.radiance.x,
        light.radiance.y, light.radiance.z, light.pdf,   environment.mean_radiance()};
    for (int word = 0; word < 8; ++word) storef(results[word], GetFrameBuffer() + 9 * i + word);
  }
}
