# A scene of 50 nodes: a field, meshes with materials and shaders, lights, and effects.
format: 1
nodes:
  core: {type: sphere_sdf, center: [0, 1.5, 0], radius: 0.7}
  rough: {type: noise_displace_sdf, field: $core, amount: 0.06, scale: 0.4}
  halo: {type: torus_sdf, center: [0, 1.5, 0], radius: 1.05, thickness: 0.1}
  planet: {type: combine_sdf, fields: [$rough, $halo], method: union_smooth, k: 0.3}
  bar: {type: box_sdf, center: [0, 0.6, 0], size: [0.3, 1.2, 0.2], edge_radius: 0.03}
  screw: {type: twist_field, field: $bar, amount: 90}
  cap: {type: octahedron_sdf, center: [0, 1.4, 0], size: 0.25}
  post: {type: combine_sdf, fields: [$screw, $cap]}
  out: {type: translate_field, field: $post, translation: [0, 0, 1.8]}
  posts: {type: polar_repeat, field: $out, repetitions: 6, mirror: true}
  drum: {type: cylinder_sdf, center: [0, 0.1, 0], radius: 2.2, height: 0.2, rounding: 0.04}
  temple: {type: stair_combine_sdf, fields: [$posts, $drum], k: 0.2, steps: 3}
  all: {type: combine_sdf, fields: [$planet, $temple]}
  veins: {type: turbulence, scale: 2}
  marble: {type: ramp, t: $veins, colors: ["#4a4f5c", "#d8d4cc", "#f4f1ea"]}
  polish: {type: blinn_shader, tint: $marble, specular: 0.1}
  solid: {type: raymarch_field, field: $all, shader: $polish}

  uv: {type: place_uv, scale: [3, 3]}
  paving: {type: bricks, uv: $uv, scale: [4, 8], mortar: 0.01}
  firing: {type: random, position: $paving.cell.xy0}
  hue: {type: mix, a: "#6a4a38", b: "#a9805f", t: $firing}
  grit: {type: noise, scale: 12, detail: 2}
  shade: {type: remap, value: $grit, to_low: 0.6, to_high: 1.3}
  clay: {type: multiply, a: $hue, b: $shade}
  ground: {type: mix, a: "#3a3833", b: $clay, t: $paving.mask}
  matte: {type: lambert_shader, tint: $ground}
  floor: {type: object, shape: plane, scale: 10, shader: $matte}

  rings: {type: wood_rings, scale: 9}
  timber: {type: ramp, t: $rings, colors: ["#c98f52", "#5a3214"]}
  sheen: {type: remap, value: $rings, to_low: 0.15, to_high: 0.4}
  wood: {type: plastic, tint: $timber, roughness: $sheen}
  crate: {type: object, shape: box, translate: [-3.4, 0.6, 0.5], scale: 0.6, material: $wood}
  tarnish: {type: noise, scale: 4}
  patina: {type: mix, a: "#e8c170", b: "#4f8f7a", t: $tarnish}
  brass: {type: metal, tint: $patina, roughness: 0.2}
  ball: {type: object, translate: [3.3, 0.7, 0.8], scale: 0.7, material: $brass}
  around: {type: place_uv, scale: [2, 1]}
  tiles: {type: checker, uv: $around}
  stripes: {type: mix, a: "#38b08a", b: "#f2e6c8", t: $tiles}
  toon: {type: toon_shader, tint: $stripes}
  ring: {type: object, shape: torus, translate: [1.6, 0.15, 3], scale: 0.5, shader: $toon}

  sun: {type: directional_light, toward: [-1, 1.6, 1.2], tint: "#fff2e0"}
  bulb: {type: point_light, position: [3, 3, 3], tint: [0.3, 0.5, 1], intensity: 20}
  sky: {type: ambient_light, tint: "#b4ceff"}
  eye: {type: camera, position: [1, 3.5, 8], target: [0, 0.8, 0], samples: 4, bounces: 1}
  soft: {type: blur}
  corners: {type: vignette}
  tone: {type: tone_map}
  stack: {type: post_stack, source: $eye, effects: [$soft, $corners, $tone]}
  screen: {type: screen, source: $stack, size: [480, 270]}
