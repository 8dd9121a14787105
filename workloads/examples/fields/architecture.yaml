# An arcade, from stair combines and repeats. It is path traced, and its MDL material is textured
# by the field's local coordinates.
format: 1
nodes:
  pier: {type: box_sdf, center: [0, 1.45, 0], size: [0.45, 2.9, 0.45]}
  beam: {type: box_sdf, center: [0, 3.15, 0], size: [4, 0.4, 1.6]}
  bay: {type: stair_combine_sdf, fields: [$pier, $beam], k: 0.6, steps: 3}
  row: {type: repeat_field_limit, field: $bay, size: 2.6, start: -7, stop: 1}
  near: {type: translate_field, field: $row, translation: [0, 0, 2]}
  rows: {type: reflect_field, field: $near, plane_normal: [0, 0, 1]}
  ground: {type: set_sdf_material, field: {type: plane_sdf}, color_field: $tiles}
  tiles: {type: raster_3d_field, scale: 1.3, offset: [0, 0.5, 0], line_width: 0.02, color_a: 0.8, color_b: 0.35}
  standing: {type: stair_combine_sdf, fields: [$rows, $ground], k: 0.4, steps: 3}
  basin: {type: cylinder_sdf, center: [2.6, 0, 0], radius: 0.55, height: 1}
  whole: {type: stair_combine_sdf, fields: [$standing, $basin], method: difference_stairs, k: 0.3}

  grain: {type: noise, position: "state::texture_coordinate(0)", scale: 3}
  stone: {type: diffuse, tint: {type: mix, a: "#b87a4a", b: "#e3c9a2", t: $grain}}
  hall: {type: raymarch_field, field: $whole, material: $stone}
  orb: {type: object, translate: [2.6, 0.75, 0], scale: 0.5, material: {type: mirror, tint: "#ffd27a"}}

  sun: {type: directional_light, toward: [1.2, 0.75, 0.9], tint: "#ffe9cc", intensity: 3}
  eye:
    type: camera
    position: [8.6, 1.5, 0.8]
    target: [0, 1.6, -0.5]
    angle: 40
    renderer: path
    bounces: 3
    samples: 8
    background: "#a9c6ea"
    fog: "#a9c6ea"
    fog_density: 0.008
  screen: {type: screen, source: $eye, size: [320, 180]}
