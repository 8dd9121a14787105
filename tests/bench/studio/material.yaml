# A material of 50 nodes: a brick wall with moss, puddles, plaster and brass inlay.
format: 1
nodes:
  uv: {type: place_uv, scale: [2, 2]}
  wall: {type: bricks, uv: $uv, scale: [4, 8], mortar: 0.012, softness: 0.004}
  firing: {type: random, position: $wall.cell.xy0}
  hue: {type: ramp, t: $firing, colors: ["#6a2318", "#8a3324", "#c9703f"]}
  grit: {type: noise, scale: 12, detail: 2}
  grit_shade: {type: remap, value: $grit, to_low: 0.4, to_high: 1.5}
  clay: {type: multiply, a: $hue, b: $grit_shade}
  sand: {type: noise, scale: 60, detail: 1}
  sand_shade: {type: remap, value: $sand, to_low: 0.6, to_high: 1.3}
  cement: {type: mix, a: "#78746a", b: "#b8b2a4", t: $sand_shade}
  masonry: {type: mix, a: $cement, b: $clay, t: $wall.mask}
  peel: {type: turbulence, scale: 2}
  peel_edge: {type: smoothstep, value: $peel, low: 0.35, high: 0.37}
  stain: {type: noise, scale: 5}
  lime: {type: mix, a: "#e8e2d0", b: "#bfb69c", t: $stain}
  lines: {type: grid_lines, scale: [12, 12], width: 0.05, softness: 0.03}
  scoring: {type: multiply, a: $lines, b: 0.3}
  plaster: {type: mix, a: $lime, b: "#5a5548", t: $scoring}
  coated: {type: mix, a: $masonry, b: $plaster, t: $peel_edge}
  damp: {type: turbulence, scale: 3}
  joints: {type: one_minus, value: $wall.mask}
  deep: {type: multiply, a: $joints, b: 0.1}
  shelter: {type: subtract, a: $damp, b: $deep}
  bare: {type: smoothstep, value: $shelter, low: 0.1, high: 0.2}
  cover: {type: one_minus, value: $bare}
  fronds: {type: noise, scale: 40}
  moss: {type: ramp, t: $fronds, colors: ["#1f3a0e", "#3f5a1e", "#7c9a3a"]}
  mossy: {type: mix, a: $coated, b: $moss, t: $cover}
  height: {type: linear_gradient}
  ripple: {type: multiply, a: $height, b: 40}
  wave: {type: sine, angle: $ripple}
  streak: {type: remap, value: $wave, to_low: 0.9, to_high: 1}
  streaked: {type: multiply, a: $mossy, b: $streak}
  puddle: {type: noise, scale: 1.5}
  wet: {type: smoothstep, value: $puddle, low: 0.5, high: 0.6}
  darker: {type: remap, value: $wet, to_low: 1, to_high: 0.55}
  paint: {type: multiply, a: $streaked, b: $darker}
  dry: {type: remap, value: $wet, to_low: 0.8, to_high: 0.1}
  pits: {type: multiply, a: $sand, b: 0.1}
  rough: {type: add, a: $dry, b: $pits}
  stone: {type: plastic, tint: $paint, roughness: $rough}
  tarnish: {type: noise, scale: 9}
  patina: {type: mix, a: "#e8c170", b: "#4f8f7a", t: $tarnish}
  dull: {type: remap, value: $tarnish, to_low: 0.15, to_high: 0.5}
  brass: {type: metal, tint: $patina, roughness: $dull}
  tiles: {type: checker}
  rings: {type: wood_rings, scale: 6}
  thin: {type: smoothstep, value: $rings, low: 0.8, high: 0.85}
  inlay: {type: multiply, a: $thin, b: $tiles}
  whole: {type: mix_materials, a: $stone, b: $brass, t: $inlay}
