// A field as code for use elsewhere.
#include "compiler/graph/graph.hpp"
#include "tests/compiler/backend/fixture.hpp"

namespace traxlab::test {
namespace {

using FieldCode = Backend;

TEST_F(FieldCode, AgreesOnEveryTargetAndWithTheEvaluator) {
  const graph::Graph graph = graph::Graph::load(folder_.write("g.yaml", R"(format: 1
nodes:
  own: {type: custom_sdf, A: 0.4, code: "length(p - float3(0.0, 0.0, 1.0)) - A"}
  ring: {type: polar_repeat, field: $own, repetitions: 7, mirror: true}
  bar: {type: twist_field, field: {type: rotate_field, rotation: 20, field: {type: box_sdf}}}
  both: {type: stair_combine_sdf, fields: [$ring, {type: noise_displace_sdf, field: $bar}]}
  twice: {type: repeat_field_at_points, field: $both, points: [[0, 0, 0], [1, 1, 0]]}
  painted: {type: set_sdf_material, field: $twice, color_field: {type: raster_3d_field, feather: 0.3}}
  values: {type: field_values, field: $painted}
)"),
                                                loader_);
  const material::CompiledMaterial field = graph.lower(graph.output()).material;
  backend::LinkUnit unit;
  unit.add(field, "");
  const std::vector<ShadingPoint> points = random_points(64);
  const Batch batch(unit, points, field.argument_block(unit.resources()).words());
  batch.expect_agreement("field");

  const std::vector<float> results = as_floats(batch.run_natively());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto position = [&](const ir::Function& function, std::span<const ir::Value>) {
      std::vector<ir::Value> parts;
      for (const float part : points[i].position) parts.push_back(ir::Value::of_float(part));
      return std::optional(ir::Value::of_parts(function.result, parts));
    };
    const auto values = material::evaluate(field.root(), field.arguments(), {.external = position});
    EXPECT_EQ(results[4 * i + 3], values.value()[3].as_float());
  }
}

}  // namespace
}  // namespace traxlab::test
