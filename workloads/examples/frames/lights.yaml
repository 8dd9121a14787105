# A point light and an uberlight, on three different shaders and an MDL material. The uberlight
# projects a cookie, which a pass computes, and has a shadow map of the layer of things that stand.
format: 1
nodes:
  floor: {type: object, shape: plane, scale: 12, shader: {type: lambert_shader, tint: "#bdb6aa"}}
  wall: {type: object, shape: quad, translate: [0, 5, -2.2], scale: [12, 5, 1], shader: $floor.shader}
  ball: {type: object, translate: [-0.2, 0.8, 0], scale: 0.8, detail: 64, shader: {type: blinn_shader, tint: "#d8dbe2", specular: 0.08}}
  ring: {type: object, shape: torus, translate: [1.8, 0.8, 0.1], rotate: [90, -25, 0], scale: 0.8, detail: 48, shader: {type: toon_shader, tint: "#38b08a"}}
  column:
    type: object
    shape: cylinder
    translate: [-2, 0.9, -0.4]
    scale: [0.45, 0.9, 0.45]
    material: {type: plastic, tint: "#d2452f", roughness: 0.25}

  panes:
    type: processor
    size: [64, 64]
    format: srgba8
    shader:
      type: multiply
      a: {type: one_minus, value: {type: grid_lines, scale: [4, 3], width: 0.1, softness: 0.03}}
      b: {type: ramp, t: {type: linear_gradient}, colors: ["#ffd9a0", "#fff4dc", "#ffc27a"]}
  depths:
    type: shadow_map
    position: $window.position
    target: $window.target
    angle: 44
    size: 256
    softness: 1
    layer: {type: render_layer, objects: [$ball, $ring, $column]}
  window:
    type: uberlight
    position: [-4.5, 5.5, 6]
    target: [0.2, 0.7, -0.5]
    intensity: 4.6
    size: [0.3, 0.2]
    edge: [0.04, 0.04]
    roundness: 0.35
    cookie: $panes
    shadow: $depths
  bulb: {type: point_light, position: [3.6, 2.2, 2], tint: [0.25, 0.45, 1], intensity: 22}
  fill: {type: ambient_light, tint: [0.6, 0.7, 1], intensity: 0.12}

  eye: {type: camera, position: [1, 2.8, 7.5], target: [0.1, 1, 0], angle: 34, samples: 8, bounces: 0}
  screen: {type: screen, source: $eye, size: [320, 180]}
