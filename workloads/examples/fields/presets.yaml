# Two presets of one custom field, and two blends between them. All four are the same code.
format: 1
subgraphs:
  form:
    inputs: {share: 0.0, place: 0.0}
    nodes:
      lattice:
        type: custom_sdf
        # A gyroid of frequency A and thickness B, within a ball of radius C.
        code: |
          float3 q = p * A + Offset;
          float wave = dot(sin(q), cos(float3(q.y, q.z, q.x)));
          return max(abs(wave) / (1.8 * A) - B, length(p) - C);
        presets:
          shell: {A: 3.5, B: 0.13, C: 0.8}
          coral: {A: 12, B: 0.012, C: 0.95, Offset: [0, 1.5, 0]}
        preset: {from: shell, to: coral, blend: $share}
      boxed: {type: combine_sdf, method: intersect, fields: [$lattice, {type: box_sdf, size: 2}]}
      solid:
        type: raymarch_field
        field: $boxed
        translate: [$place, 0.95, 0]
        shader: {type: blinn_shader, tint: {type: mix, a: "#3f86e0", b: "#ff6f61", t: $share}}
        ambient_occlusion: 0.6
        ao_distance: 0.08
nodes:
  first: {type: form, share: 0, place: -3}
  second: {type: form, share: 0.33, place: -1.1}
  third: {type: form, share: 0.67, place: 0.9}
  last: {type: form, share: 1, place: 2.95}
  floor: {type: object, shape: plane, scale: 60, shader: {type: lambert_shader, tint: "#e4e0d8"}}
  sun: {type: directional_light, toward: [-0.8, 1.6, 1.2], tint: "#fff2e0", intensity: 2.4}
  sky: {type: ambient_light, tint: "#cfe0ff", intensity: 1.3}
  eye: {type: camera, position: [0.15, 6, 14], target: [0.15, 0.8, 0], angle: 18.5, samples: 8}
  screen: {type: screen, source: $eye, size: [320, 180]}
