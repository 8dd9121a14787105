# Endless mirrors: the screen on the wall shows what the camera saw in the frame before, so each
# frame adds one more picture within the picture.
format: 1
nodes:
  floor:
    type: object
    shape: plane
    scale: 12
    shader:
      type: lambert_shader
      tint: {type: mix, a: "#30343f", b: "#d8d2c4", t: {type: checker, scale: 20}}
  wall:
    type: object
    shape: quad
    translate: [0, 4, -1.2]
    scale: [12, 4, 1]
    shader: {type: lambert_shader, tint: "#3d6a85"}
  monitor: {type: group, translate: [0, 1.75, -0.6], rotate: [0, -9, 3]}
  bezel:
    type: object
    shape: box
    parent: $monitor
    scale: [2.5, 1.45, 0.08]
    shader: {type: blinn_shader, tint: "#c89b4a", specular: 0.1}
  display:
    type: object
    shape: quad
    parent: $monitor
    translate: [0, 0, 0.09]
    scale: [2.4, 1.35, 1]
    shader: {type: image, texture: $eye@previous, wrap: wrap_clamp}
  ball:
    type: object
    translate: {keys: {0: [-2.2, 0.5, 1.3], 1: [-2.2, 2.4, 1.3]}, interpolation: smooth, repeat: mirror}
    scale: 0.5
    # The ball turns from red to yellow as it rises.
    shader:
      type: blinn_shader
      tint: {code: "color(0.8, 0.04 + 0.5 * ($|ball.translate$.y - 0.5), 0.03)"}
  ring:
    type: object
    shape: torus
    translate: [2.3, 0.6, 1.2]
    rotate: [90, -30, 0]
    scale: 0.6
    shader: {type: blinn_shader, tint: "#2fa37a"}

  lamp: {type: point_light, position: [-3, 6, 5], intensity: 170}
  fill: {type: ambient_light, tint: [0.8, 0.9, 1], intensity: 0.8}

  eye: {type: camera, position: [0.3, 1.9, 6], target: [0, 1.5, 0], samples: 4, format: srgba8}
  screen: {type: screen, source: $eye, size: [320, 180], frames: 10}
