# Light from a whole sky, in nine numbers a channel. A cube map captures the sky, sh_capture projects
# it on spherical harmonics, and each vertex's transfer coefficients give the soft shadows.
format: 1
nodes:
  sky:
    code: |
      float3 d = normalize(state::direction());
      color dome = lerp(color(0.55, 0.6, 0.7), color(0.08, 0.2, 0.55), sqrt(saturate(d.y)));
      float sun = saturate(dot(d, normalize(float3(-0.8, 0.45, 0.35))));
      color ground = color(0.12, 0.1, 0.08);
      return lerp(ground, dome, smoothstep(-0.05, 0.0, d.y)) + color(9.0, 5.0, 1.8) * pow(sun, 24.0);
  captured: {type: cube_map, layer: {type: render_layer}, background: $sky, size: 32}
  daylight: {type: sh_light, coefficients: {type: sh_capture, source: $captured}}

  clay: {type: lambert_shader, tint: 0.8}
  floor: {type: object, shape: plane, scale: 5, detail: 56, transfer_rays: 128, shader: $clay}
  ball: {type: object, translate: [-1.3, 1, 0], transfer_rays: 128, shader: $clay}
  ring: {type: object, shape: torus, translate: [0.9, 0.33, 1.3], scale: 1.1, transfer_rays: 128, shader: $clay}
  column:
    type: object
    shape: cylinder
    translate: [1.1, 1.1, -1.2]
    scale: [0.6, 1.1, 0.6]
    detail: 24
    transfer_rays: 128
    material: {type: diffuse, tint: "#d9705a"}

  eye: {type: camera, position: [1.5, 3.6, 8], target: [0.5, 0.7, 0], angle: 32, background: $sky, samples: 4}
  inset: {type: cube_cross, source: $captured, background: $eye, region: [0.73, 0.62, 0.25, 0.3333]}
  screen: {type: screen, source: $inset, size: [320, 180]}
