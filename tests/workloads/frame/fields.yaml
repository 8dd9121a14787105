# Each camera looks down -z at a square from -2 to 2, unless it says otherwise.
format: 1
nodes:
  ball: {type: sphere_sdf}
  by_normal: {type: raymarch_field, field: $ball, scale: [1.5, 1, 1], shader: {type: normal}}
  normals: {type: camera, lens: orthographic, height: 4, layer: {type: render_layer, objects: $by_normal}}
  steps: {type: camera, lens: orthographic, height: 4, layer: $normals.layer, renderer: steps}

  # A red pane cuts a half-clear green ball, and a blue wall stands behind both.
  clear: {type: raymarch_field, field: $ball, shader: [0, 1, 0], tint: [1, 1, 1, 0.5]}
  pane: {type: object, shape: quad, translate: [1, 0, 0.5], shader: [1, 0, 0]}
  wall: {type: object, shape: quad, translate: [0, 0, -3], scale: 3, shader: [0, 0, 1]}
  mixed: {type: camera, lens: orthographic, height: 4, layer: {type: render_layer, objects: [$clear, $pane, $wall]}}
  foggy: {type: camera, lens: orthographic, height: 4, layer: $normals.layer, fog: 1, fog_density: 0.25}

  # A bar that is twisted hard and noisy, before a wall, against a patient march of the same field.
  wild:
    type: noise_displace_sdf
    amount: 0.15
    scale: 0.4
    field: {type: twist_field, amount: 200, field: {type: box_sdf, size: [2, 3, 0.3]}}
  walled: {type: combine_sdf, fields: [$wild, {type: plane_sdf, axis: z, center: [0, 0, -9]}]}
  usual: {type: raymarch_field, field: $walled, shader: 1}
  patient: {type: raymarch_field, field: $walled, shader: 1, step_size: 0.1, max_steps: 20000}
  quick: {type: camera, layer: {type: render_layer, objects: $usual}}
  slow: {type: camera, layer: {type: render_layer, objects: $patient}}

  # Under an even sky, a convex diffuse body shows its albedo, which is here its local point.
  textured:
    type: raymarch_field
    field: {type: translate_field, field: $ball, translation: [0.5, 0, 0]}
    texture_scale: 0.5
    material: {type: diffuse, tint: "color(state::texture_coordinate(0) + 0.5)"}
  furnace: {type: camera, lens: orthographic, height: 4, layer: {type: render_layer, objects: $textured}, renderer: path, background: 1, lights: []}
  sun: {type: directional_light, toward: [1, 0, 3], intensity: 3.14159265}
  shaded: {type: camera, lens: orthographic, height: 4, layer: {type: render_layer, objects: [$by_normal, $wall], shader: {type: lambert_shader, tint: 1}}}
  slice: {type: processor, shader: {type: render_2d_field, field: $ball, softness: 0}}

  falling: {type: particles, count: 4, size: 0, force: [0, -2, 0], steps: 100}
  held: {type: particles, count: 200, container: $ball, size: 3, scatter: 4, bounce: 1, radius: 0.1, warm_up: 1}
  grid: {type: point_grid, count: 9, layer: 3, spacing: 1.2, center: [0.5, 0, 0], radius: 0.4}
  chosen: {type: select_points_with_field, points: $grid, field: $ball, softness: 0}
  beads: {type: object, points: $chosen, detail: 48, shader: 1}
  selection: {type: camera, lens: orthographic, height: 4, layer: {type: render_layer, objects: $beads}}
  pushed: {type: apply_vector_field, points: $grid, vector: {type: field_volume_force, field: $ball, strength: 1}}
  sampled: {type: sample_field_points, points: $grid, field: {type: sdf_to_color, field: $ball, range: [-2, 2]}}

  all:
    type: processor
    shader:
      code: "float4(float(tex::width($|normals.depth$) + tex::width($|steps.image$) + tex::width($|mixed.image$) + tex::width($|foggy.image$) + tex::width($|quick.depth$) + tex::width($|slow.depth$) + tex::width($|furnace.image$) + tex::width($|shaded.image$) + tex::width($|slice$) + tex::width($|falling$) + tex::width($|held$) + tex::width($|selection.image$) + tex::width($|pushed$) + tex::width($|sampled$)))"
  screen: {type: screen, source: $all, size: 48, frames: 3, fps: 2}
