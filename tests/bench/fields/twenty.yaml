# A field of 20 nodes that fills the picture. by_hand.cc is the same field.
format: 1
nodes:
  ball: {type: sphere_sdf, center: [0, 1.3, 0], radius: 0.9}
  rough: {type: noise_displace_sdf, field: $ball, amount: 0.08, scale: 0.4, offset: 0.3}
  ring: {type: torus_sdf, center: [0, 1.3, 0], radius: 1.25, thickness: 0.15}
  planet: {type: combine_sdf, fields: [$rough, $ring], method: union_smooth, k: 0.4}
  bar: {type: box_sdf, center: [0, 1.2, 0], size: [0.5, 2.4, 0.3], edge_radius: 0.04}
  screw: {type: twist_field, field: $bar, amount: 40}
  cap: {type: octahedron_sdf, center: [0, 2.7, 0], size: 0.4, edge_radius: 0.03}
  post: {type: combine_sdf, fields: [$screw, $cap]}
  out: {type: translate_field, field: $post, translation: [0, 0, 2.8]}
  posts: {type: polar_repeat, field: $out, repetitions: 8, offset: 10, mirror: true}
  drum: {type: cylinder_sdf, center: [0, 0.1, 0], radius: 3.4, height: 0.3, rounding: 0.05}
  temple: {type: stair_combine_sdf, fields: [$posts, $drum], k: 0.3, steps: 3}
  dimple: {type: sphere_sdf, center: [0, 0.1, 0], radius: 0.35}
  dimples: {type: repeat_field3, field: $dimple, size: [1.2, 0, 1.2]}
  ground: {type: plane_sdf, center: [0, -0.05, 0]}
  paving: {type: combine_sdf, fields: [$ground, $dimples], method: cut_out}
  swollen: {type: push_pull_sdf, field: $paving, amount: 0.02}
  all: {type: combine_sdf, fields: [$planet, $temple, $swollen]}
  cells: {type: sub_div_pattern_3d, color_a: "#e8c9a0", color_b: "#a85a3c", gap_color: 0.2}
  painted: {type: set_sdf_material, field: $all, color_field: $cells}

  # For counting cycles: one evaluation at each of by_hand.cc's points.
  grid: {type: point_grid, count: 16384, layer: [32, 16], spacing: 0.25}
  probe: {type: apply_vector_field, points: $grid, vector: $painted}
  nothing: {type: custom_sdf, code: p.x}
  dimple_ring: {type: polar_repeat, field: $dimple}

  solid: {type: raymarch_field, field: $painted, max_steps: 100}
  sun: {type: directional_light, shadow: {type: no_shadow}}
  sky: {type: ambient_light}
  eye: {type: camera, position: [5, 5.5, 6.5], target: [0, 1, 0]}
  screen: {type: screen, source: $eye, size: [1920, 1080]}
