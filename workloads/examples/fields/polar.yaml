# Polar repeats within polar repeats. On the left they cut the ring where it leaves its wedge; on
# the right, `mirror` joins the pieces.
format: 1
subgraphs:
  wreath:
    inputs: {mirror: false}
    nodes:
      ring: {type: torus_sdf, radius: 0.25, thickness: 0.045}
      tilted: {type: transform_field, field: $ring, rotation: [35, 0, 25], translation: [0, 0.3, 0]}
      bud: {type: polar_repeat, field: $tilted, repetitions: 5, axis: x, mirror: $mirror}
      moved: {type: transform_field, field: $bud, rotation: [0, 12, 0], translation: [0, 0, 0.85]}
      whole: {type: polar_repeat, field: $moved, repetitions: 11, mirror: $mirror}
nodes:
  cut:
    type: raymarch_field
    field: {type: wreath}
    translate: [-1.5, 0.55, 0]
    shader: {type: blinn_shader, tint: "#e2683c", specular: 0.15}
    ambient_occlusion: 0.7
    ao_distance: 0.1
  joined:
    type: raymarch_field
    field: {type: wreath, mirror: true}
    translate: [1.5, 0.55, 0]
    shader: {type: blinn_shader, tint: "#2fa39a", specular: 0.15}
    ambient_occlusion: 0.7
    ao_distance: 0.1
  floor: {type: object, shape: plane, scale: 30, shader: {type: lambert_shader, tint: "#e4e0d8"}}
  sun: {type: directional_light, toward: [-0.7, 2, 0.8], tint: "#fff2e0", intensity: 2.2}
  sky: {type: ambient_light, tint: "#cfe0ff", intensity: 1.5}
  eye: {type: camera, position: [0, 6, 5.5], target: [0, 0.4, 0], angle: 25, samples: 8}
  screen: {type: screen, source: $eye, size: [320, 180]}
