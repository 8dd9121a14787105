# A twisted bar, beside a slice of its field. The contour lines crowd where the twist has made the
# distance too large, and there the rays take shorter steps. Try --arg eye.renderer=steps.
format: 1
nodes:
  bar: {type: box_sdf, size: [1.1, 2.6, 0.45], edge_radius: 0.06}
  twisted: {type: twist_field, field: $bar, amount: 130}
  solid:
    type: raymarch_field
    field: $twisted
    translate: [-1.75, 0, 0]
    shader: {type: blinn_shader, tint: "#e8793a", specular: 0.2}
  beside: {type: translate_field, field: $twisted, translation: $slice.translate}
  slice:
    type: object
    shape: quad
    translate: [1.15, 0, 0]
    scale: 1.6
    shader: {type: visualize_field_distance, field: $beside}
  sun: {type: directional_light, toward: [-1, 1.2, 1.2], tint: "#fff2e0"}
  sky: {type: ambient_light, tint: "#b4ceff", intensity: 0.8}
  eye: {type: camera, position: [0, 0.8, 8], angle: 25, background: "#11151f", samples: 8}
  screen: {type: screen, source: $eye, size: [320, 180]}
