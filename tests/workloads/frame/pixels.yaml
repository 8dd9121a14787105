# One of each pass that computes pixels. `all` reads them, so that they are scheduled.
format: 1
nodes:
  ramp: {type: processor, shader: {code: "float3(uv().x, uv().y, $|time$)"}}
  speckle:
    type: processor
    shader: {code: "frac(float3(917.3, 1271.9, 551.7) * (uv().x + 0.37) * (uv().y + 0.81)) * 1.2"}
  sum:
    type: processor
    shader: {code: "image($|ramp$) + 2.0 * image($|speckle$) - image($|copy$)"}
  copy: {type: blit, source: $speckle}
  half: {type: blit, source: $speckle, scale: 0.5}
  bytes: {type: blit, source: $speckle, format: rgba8}
  srgb: {type: blit, source: $speckle, format: srgba8}
  inset: {type: blit, source: $bytes, background: $ramp, region: [0.5, 0.25, 0.5, 0.5]}
  blocks: {type: blit, source: $half, filter: nearest}

  cube: {type: cube_map, size: 32, background: {code: "normalize(state::direction())"}}
  cross: {type: cube_cross, source: $cube, background: $ramp, size: [64, 48]}
  harmonics: {type: sh_capture, source: $cube}

  blurred:
    type: post_stack
    source: $speckle
    effects:
      - {type: blur, axis: horizontal, sigma: 1.5}
      - {type: blur, axis: vertical, sigma: 0.8}
  twice: {type: color_grade, gain: 2}
  raise: {type: color_grade, lift: 0.25}
  before: {type: step_before}
  ordered:
    type: post_stack
    source: $ramp
    effects:
      - $twice
      - $raise
      - {type: resize, scale: 0.5}
      - $twice
      - {code: "float4 p = nearest_at($|before$, uv()); return float3(p.z, p.y, p.x);"}
  effects:
    type: post_stack
    source: $speckle
    effects:
      - {type: sharpen, amount: 0.5}
      - {type: streak, stride: [2, 1], taps: 1, decay: 0.5}
      - {type: zoom_blur, amount: 2, taps: 2}
      - {type: bright_pass, threshold: 0.3}
      - {type: composite, other: $speckle, mode: plus, amount: 0.5}
      - {type: vignette, amount: 0.4}
      - {type: depth_fog, depth: $ramp, tint: 0.25, density: 2}
      - {type: depth_of_field, sharp: $speckle, depth: $ramp, focus: 0.25, range: 0.5}
      - {type: tone_map, exposure: 1, curve: reinhard}
      - {type: film_grain, amount: 0.1}
      - {type: posterize, levels: 5}
      - {type: pixelate, block: 2}
      - {type: find_edges}
  lens: {type: processor, shader: {type: lens_distortion, source: $ramp, amount: 0.2, fringe: -0.05}}
  unstreaked: {type: processor, shader: {type: streak, source: $ramp, taps: 8, decay: 0}}

  trail: {type: processor, shader: {code: "0.5 * image($|last$) + image($|ramp$)"}}
  last: {type: blit, source: $trail@previous}

  all:
    type: processor
    shader:
      code: |
        image($|sum$) + image($|srgb$) + image($|inset$) + image($|blocks$) + image($|cross$) +
        image($|harmonics$) + image($|blurred$) + image($|ordered$) + image($|effects$) +
        image($|lens$) + image($|unstreaked$) + image($|trail$)
  screen: {type: screen, source: $all, size: [24, 16], fps: 4}
