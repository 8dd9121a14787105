format: 1
description: Bricks of many shades, with moss that grows over four seconds.
subgraphs:
  mottled:
    inputs:
      tint: color
      scale: 12
    nodes:
      grit: {type: noise, scale: $scale, detail: 2}
      shade: {type: remap, value: $grit, to_low: 0.4, to_high: 1.5}
      result: {type: multiply, a: $tint, b: $shade}
nodes:
  wall: {type: bricks, scale: [6, 12], mortar: 0.012, softness: 0.004}
  firing: {type: random, position: $wall.cell.xy0}
  clay: {type: mottled, tint: {type: mix, a: "#8a3324", b: "#c9703f", t: $firing}}
  cement: {type: mottled, tint: "#b8b2a4", scale: 60}
  masonry: {type: mix, a: $cement, b: $clay, t: $wall.mask}
  damp: {type: turbulence, scale: 3}
  cover:
    growth: {keys: {0: 0.1, 4: 0.45}, interpolation: smooth}
    code: |
      float joints = 0.1 * (1.0 - $|wall.mask$);
      return 1.0 - smoothstep(growth - 0.08, growth, $|damp$ - joints);
  paint: {type: mix, a: $masonry, b: "#3f5a1e", t: $cover}
  stone: {type: diffuse, tint: $paint, roughness: 0.5}
