format: 1
description: Varnished wood.
inputs:
  rings: {float: 9, range: [1, 40], description: Rings for each unit}
nodes:
  grain: {type: wood_rings, scale: $rings, distortion: 0.8}
  pores: {type: noise, scale: 40, detail: 2}
  tint: {type: ramp, t: $grain, colors: ["#c98f52", "#a8683a", "#5a3214"], stops: [0, 0.7, 1]}
  stained: {code: "$|tint$ * (0.6 + 0.8 * $|pores$)"}
  wood: {type: plastic, tint: $stained, roughness: 0.25}
