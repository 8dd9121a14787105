# The material of same.mdl.
format: 1
subgraphs:
  tiles:
    inputs: {scale: float2}
    nodes:
      squares: {type: checker, scale: $scale}
nodes:
  uv: {type: uv}
  along: {type: multiply, a: $uv.x, b: 20}
  ripple: {type: sine, angle: $along}
  height: {code: "0.5 + 0.5 * $|ripple$ * $|uv.y$"}
  squares: {type: tiles, scale: [6, 3]}
  tint: {type: mix, a: [0.8, 0.2, 0.1], b: [0.1, $height, 0.9], t: $squares}
  base: {type: diffuse, tint: $tint.bgr}
  coated: {type: clear_coat, base: $base, roughness: 0.3, weight: $height}
