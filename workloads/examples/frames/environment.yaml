# Light from a whole sky, in nine numbers a channel. A cube map captures the sky, sh_capture projects
# it on spherical harmonics, and each vertex's transfer coefficients give the soft shadows.
format: 1
nodes:
  sky:
    code: |
      float3 d = normalize(state::direction());
      color dome = lerp(color(0.4, 0.45, 0.5), color(0.05, 0.14, 0.36), sqrt(saturate(d.y)));
      float sun = saturate(dot(d, normalize(float3(-0.8, 0.45, 0.35))));
      color ground = color(0.1, 0.13, 0.17);
      return lerp(ground, dome, smoothstep(-0.05, 0.0, d.y)) + color(15.0, 10.0, 4.5) * pow(sun, 32.0);
  captured: {type: cube_map, layer: {type: render_layer}, background: $sky, size: 32}
  daylight: {type: sh_light, coefficients: {type: sh_capture, source: $captured}}

  clay: {type: lambert_shader, tint: 0.8}
  floor: {type: object, shape: plane, scale: 4, detail: 48, transfer_rays: 128, shader: $clay}
  ball: {type: object, translate: [-1.3, 1, 0], transfer_rays: 128, shader: $clay}
  ring: {type: object, shape: torus, translate: [0.9, 0.33, 1.3], scale: 1.1, transfer_rays: 128, shader: $clay}
  column:
    type: object
    shape: cylinder
    translate: [1.1, 1.1, -1.2]
    scale: [0.6, 1.1, 0.6]
    transfer_rays: 128
    shader: {type: lambert_shader, tint: "#d9705a"}

  eye: {type: camera, position: [2.5, 2.4, 8.5], target: [0.8, 0.9, 0], angle: 32, background: $sky, samples: 4}
  inset: {type: cube_cross, source: $captured, background: $eye, region: [0.73, 0.63, 0.25, 0.3333]}
  screen: {type: screen, source: $inset, size: [320, 180]}
