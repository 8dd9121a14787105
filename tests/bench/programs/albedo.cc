// The directional albedo and the cost of every linked material, for tests/bench/distilling.cc.
//
// A pair of rows is a material. Each pixel of the first is the mean weight of some samples at one
// point of a plane, seen from one of three angles. That of the second has in red the cycles that
// init, evaluate, sample and pdf took there, once each.
#include "workloads/programs/material/materials.hpp"

namespace {

constexpr int kSide = 8, kPoints = kSide * kSide, kSamples = 16;
constexpr float kCosines[] = {1, 0.7F, 0.35F};
/// From one point to the next, in texture space: as in a picture where the ball is 128 pixels wide.
constexpr float kStep = 1.F / 128;

SurfacePoint point_of_patch(int material, int number) {
  const int row = number / kSide;
  const Vector uv = {0.53F + kStep * static_cast<float>(number % kSide),
                     0.41F + kStep * static_cast<float>(row), 0};
  SurfacePoint point = {.material = material, .position = {3 * uv.x - 1.5F, 3 * uv.y - 1.5F, 1}};
  point.face_normal = point.normal = {0, 0, 1};
  point.tangent_u = {1, 0, 0};
  point.tangent_v = {0, 1, 0};
  point.spaces[0] = uv;
  point.dx.spaces[0] = {kStep, 0, 0};
  point.dy.spaces[0] = {0, kStep, 0};
  return point;
}

/// Roberts' sequence, in fixed point.
MdlFloat3 spread(unsigned i) {
  const auto part = [&](unsigned step) {
    return static_cast<float>((i * step + 0x7654321U) >> 8) * 0x1p-24F;
  };
  return {part(0xD1B54A32U), part(0xABC98388U), part(0x8CB92BA7U)};
}

}  // namespace

void trax_main() {
  const Materials materials = {trax_data("materials").address, trax_data("resources").address};
  const int width = GetXRes(), end = width * (GetYRes() / 2);
  for (int item = atomicinc(0); item < end; item = atomicinc(0)) {
    const int material = item / width, column = item % width;
    const float cosine = kCosines[column / kPoints], sine = sqrt(1 - cosine * cosine);
    const MdlFloat3 air = {1, 1, 1}, own = {MDL_USE_MATERIAL_IOR, 0, 0};
    const MdlFloat3 view = {0.8F * sine, 0.6F * sine, cosine}, light = {-0.48F, -0.36F, 0.8F};
    const unsigned first = column % kPoints * kSamples;
    MdlBsdfEvaluateData evaluated = {air, own, view, light};
    MdlBsdfSampleData sampled = {air, own, view, spread(first)};
    MdlBsdfPdfData density = {air, own, view, light};

    Shader shader(materials, point_of_patch(material, column % kPoints));
    const unsigned start = trax_clock();
    shader.init();
    shader.evaluate(evaluated);
    shader.sample(sampled);
    shader.pdf(density);
    const auto cycles = static_cast<float>(trax_clock() - start);

    Color sum = from_mdl(sampled.bsdf_over_pdf);
    for (unsigned i = 1; i < kSamples; ++i) {
      sampled.xi = spread(first + i);
      shader.sample(sampled);
      sum = sum + from_mdl(sampled.bsdf_over_pdf);
    }
    Color* const pixel = trax_pointer<Color>(GetFrameBuffer()) + 2 * material * width + column;
    pixel[0] = sum * (1.F / kSamples);
    pixel[width] = {cycles, 0, 0};
  }
}
