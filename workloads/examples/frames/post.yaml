# Twenty post-processing passes in one stack: a bloom with streaks, a lens, and a film.
format: 1
nodes:
  floor:
    type: object
    shape: plane
    scale: 40
    shader:
      type: add
      a: {type: blinn_shader, tint: "#23263a", specular: 0.06, shininess: 40}
      b: {type: multiply, a: [0.02, 0.5, 0.9], b: {type: grid_lines, scale: 50, width: 0.025}}
  arch1: {type: object, shape: torus, translate: [0, 0.6, -3], rotate: [90, 0, 0], scale: [3, 0.5, 3], shader: {type: blinn_shader, tint: "#555a70"}}
  arch2: {type: object, shape: torus, translate: [0, 0.6, -9], rotate: [90, 0, 0], scale: [3, 0.5, 3], shader: {type: blinn_shader, tint: "#555a70"}}
  core: {type: object, translate: [0, 1.1, -1.5], scale: 0.45, shader: [9, 3, 0.7, 1]}
  spark: {type: object, translate: [2.2, 0.3, 1.4], scale: 0.16, shader: [10, 0.8, 6, 1]}
  ball: {type: object, translate: [-1.7, 0.6, 1], scale: 0.6, shader: {type: blinn_shader, tint: "#c4c8d4", specular: 0.1}}

  glow: {type: point_light, position: $core.translate, tint: [1, 0.45, 0.15], intensity: 18, shadow: {type: no_shadow}}
  pink: {type: point_light, position: [2.2, 0.6, 1.4], tint: [1, 0.1, 0.6], intensity: 2.5}
  moon: {type: directional_light, toward: [-1, 2, 2], tint: [0.4, 0.6, 1], intensity: 1.2}

  eye: {type: camera, position: [1.6, 1.5, 6.5], target: [0, 1.1, -1], angle: 38, samples: 8}

  # The picture before its bloom, which the stack adds back.
  misty: {type: processor, shader: {type: depth_fog, source: $eye, depth: $eye.depth, tint: "#141230", density: 0.05}}
  halve: {type: resize, scale: 0.5}
  double: {type: resize, scale: 2}
  across: {type: blur, axis: horizontal, sigma: 2}
  down: {type: blur, axis: vertical, sigma: 2}
  post:
    type: post_stack
    source: $misty
    effects:
      - {type: bright_pass, threshold: 1}
      - $halve
      - $across
      - $down
      - $halve
      - $across
      - $down
      - {type: streak, stride: [2, 0], taps: 8, decay: 0.75}
      - {type: zoom_blur, amount: 0.25, taps: 8}
      - $double
      - $across
      - $double
      - {type: color_grade, gain: [0.6, 0.6, 0.9]}
      - {type: composite, other: $misty, mode: plus}
      - {type: lens_distortion, amount: 0.08, fringe: 0.004}
      - {type: vignette, amount: 0.55}
      - {type: tone_map, exposure: 0.2}
      - {type: color_grade, saturation: 1.1, lift: [0, 0.002, 0.006]}
      - {type: sharpen, amount: 0.4}
      - {type: film_grain, amount: 0.06}
  screen: {type: screen, source: $post, size: [320, 180]}
