# A fractal in custom code, cut by a box to show its inside.
format: 1
nodes:
  sponge:
    type: custom_sdf
    Offset: [1, 1, 1]
    A: 3    # the scale of each round
    B: 3    # how many rounds
    C: 0.06 # a turn in each, in radians
    code: |
      float3 q = p;
      float size = 1.0, c = cos(C), s = sin(C);
      for (int i = 0; i < int(B); ++i) {
        q = abs(q);
        // Sort, so that one corner of the cube stands for all of them.
        float most = max_value(q), least = min_value(q);
        q = float3(most, q.x + q.y + q.z - most - least, least) * A - Offset * (A - 1.0);
        q.z = abs(q.z + 0.5 * Offset.z * (A - 1.0)) - 0.5 * Offset.z * (A - 1.0);
        q = float3(c * q.x - s * q.z, q.y, s * q.x + c * q.z);
        size *= A;
      }
      return (max_value(abs(q)) - 1.0) / size;
  knife:
    type: transform_field
    field: {type: box_sdf, size: [3.4, 2.4, 3.4]}
    rotation: [50, 45, 0]
    translation: [-0.45, -0.5, -0.45]
  cut: {type: combine_sdf, fields: [$sponge, $knife], method: intersect}
  heat: {type: sdf_to_color, field: {type: sphere_sdf}, range: [-0.4, 0.5], gradient: ["#ff5a1f", "#ffc15e", "#e9eef5"]}
  solid:
    type: raymarch_field
    field: {type: set_sdf_material, field: $cut, color_field: $heat}
    min_distance: 0.001
    ambient_occlusion: 0.8
    ao_distance: 0.12
  floor: {type: object, shape: plane, translate: [0, -1.05, 0], scale: 40, shader: {type: lambert_shader, tint: "#39435a"}}
  sun: {type: directional_light, toward: [0.2, 1.4, 1], tint: "#fff2e0"}
  sky: {type: ambient_light, tint: "#c4d8ff", intensity: 1.4}
  eye: {type: camera, position: [4.6, 3.2, 3.6], target: [0, -0.2, 0], angle: 30, samples: 8}
  screen: {type: screen, source: $eye, size: [320, 180]}
