# Blurred reflections. A camera under the floor draws the mirror image of what stands on it, and a
# stack blurs that for the floor's shader. The ball mirrors a cube map, taken from its centre.
format: 1
nodes:
  sky:
    type: ramp
    t: {code: "state::direction().y"}
    colors: ["#f6c79a", "#8a7fb0", "#1d2b5c"]
    stops: [0, 0.12, 0.5]

  ring:
    type: object
    shape: torus
    translate: [-2.3, 1, 0]
    rotate: [90, 35, 0]
    material: {type: plastic, tint: "#e0452b", roughness: 0.2}
  cone: {type: object, shape: cone, translate: [2.2, 1.1, -0.3], scale: [0.75, 1.1, 0.75], shader: {type: blinn_shader, tint: "#f2b632"}}
  block: {type: object, shape: box, translate: [1.1, 0.35, 1.6], rotate: [0, 30, 0], scale: 0.35, shader: {type: lambert_shader, tint: "#2aa6c9"}}
  ball:
    type: object
    translate: [-0.1, 1, -0.2]
    detail: 48
    shader: {type: multiply, a: {type: cube_reflection, source: $surroundings}, b: 0.85}
  tiles: {type: mix, a: "#14161f", b: "#3a4052", t: {type: checker, scale: 80}}
  floor:
    type: object
    shape: plane
    scale: 60
    shader:
      code: |
        float grazing = pow(1.0 - eye_direction().y, 3.0);
        return lerp(lambert_shader($|tiles$), screen_texture($|blurred$, mirrored: true), 0.2 + 0.7 * grazing);

  sun: {type: directional_light, toward: [-2, 2.5, 2], tint: [1, 0.92, 0.8], intensity: 3}
  fill: {type: ambient_light, tint: [0.7, 0.75, 1], intensity: 0.9}

  props: {type: render_layer, objects: [$ring, $cone, $block]}
  surroundings:
    type: cube_map
    position: $ball.translate
    size: 64
    background: $sky
    layer: {type: render_layer, layers: [$props], objects: [$floor], shader: {type: lambert_shader, tint: $tiles}}
  below:
    type: camera
    position: {code: "$|eye.position$ * float3(1.0, -1.0, 1.0)"}
    target: {code: "$|eye.target$ * float3(1.0, -1.0, 1.0)"}
    up: [0, -1, 0]
    angle: $eye.angle
    layer: {type: render_layer, layers: [$props], objects: [$ball]}
    background: $sky
    scale: 0.5
  blurred:
    type: post_stack
    source: $below
    scale: 0.5
    effects:
      - {type: blur, axis: horizontal, sigma: 1.2}
      - {type: blur, axis: vertical, sigma: 2.5}
  eye: {type: camera, position: [0.5, 2.1, 8.5], target: [0, 0.5, 0], angle: 32, background: $sky, samples: 8}
  screen: {type: screen, source: $eye, size: [320, 180]}
