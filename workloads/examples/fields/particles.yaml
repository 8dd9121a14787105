# One noisy sphere, used four times: it is drawn, it holds particles, it selects points from a grid,
# and it colours the floor, which is a mesh. Try --frames 48.
format: 1
nodes:
  blob:
    type: noise_displace_sdf
    field: {type: sphere_sdf}
    amount: 0.22
    scale: 0.55
    offset: [0, $time, 0]
  left: {type: translate_field, field: $blob, translation: [-1.35, 0.95, 0]}
  right: {type: translate_field, field: $blob, translation: [1.35, 0.95, 0]}

  shell:
    type: raymarch_field
    field: $left
    tint: [0.35, 0.75, 1, 0.22]
    shader: {type: blinn_shader, specular: 0.6, shininess: 60}
  swarm:
    type: particles
    count: 900
    container: $left
    center: $left.translation
    force: {type: field_distance_force, field: $left, repulsion: 0.6}
    scatter: 1.5
    bounce: 0.9
    radius: 0.028
    warm_up: 1.5
  sparks: {type: object, points: $swarm, shader: {type: lambert_shader, tint: "#ff9a30"}}

  grid: {type: point_grid, count: 9261, layer: 21, center: $right.translation, spacing: 0.125, radius: 0.058}
  chosen: {type: select_points_with_field, points: $grid, field: $right, softness: 0.25}
  depth: {type: sdf_to_color, field: $right, range: [-0.3, 0.1], gradient: ["#1c2f9e", "#31c7b5", "#f4fff0"]}
  beads: {type: object, points: $chosen, shader: {type: blinn_shader, tint: $depth.tint}}

  glow:
    type: sdf_to_color
    field: {type: combine_sdf, fields: [$left, $right], method: union_smooth, k: 1}
    range: [0, 2.2]
    gradient: ["#8a4a9c", "#34306a", "#1a1c36", "#0e1020"]
  floor: {type: object, shape: plane, scale: 30, shader: $glow.tint}

  sun: {type: directional_light, toward: [-1, 1.6, 1.3], shadow: {type: no_shadow}}
  sky: {type: ambient_light, intensity: 0.7}
  eye: {type: camera, position: [0, 3.2, 6], target: [0, 0.85, 0], angle: 29, samples: 8}
  screen: {type: screen, source: $eye, size: [320, 180]}
