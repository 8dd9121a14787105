# The mean of a texture times a weight, in four passes. Each is a layer that holds the same quad
# with a shader of its own: the first multiplies, and each of the others averages 4 x 4 texels of
# the pass before. The last has one pixel, the integral. The screen shows all four.
format: 1
subgraphs:
  flat_pass:
    inputs: {quad: Object, shader: float4, size: {int: 64}}
    nodes:
      layer: {type: render_layer, objects: [$quad], shader: $shader}
      view: {type: camera, lens: orthographic, layer: $layer, lights: [], size: [$size, $size]}
    output: view.image
  block_mean:
    inputs: {source: texture_2d}
    nodes:
      mean:
        code: "mean_around($|source$, pixel_centre(), 1.0 / float2(target_size()))"
    output: mean

nodes:
  quad: {type: object, shape: quad}
  radiance:
    type: ramp
    t: {type: noise, scale: 1.6, detail: 3}
    colors: ["#071a3d", "#1668b0", "#e8553a", "#ffe9a0"]
    stops: [0.3, 0.45, 0.58, 0.72]
  weight: {code: "2.0 * saturate(1.15 - length(2.0 * uv() - 1.0))"}

  product: {type: flat_pass, quad: $quad, size: 64, shader: {type: multiply, a: $radiance, b: $weight}}
  sum16: {type: flat_pass, quad: $quad, size: 16, shader: {type: block_mean, source: $product}}
  sum4: {type: flat_pass, quad: $quad, size: 4, shader: {type: block_mean, source: $sum16}}
  integral: {type: flat_pass, quad: $quad, size: 1, shader: {type: block_mean, source: $sum4}}

  card1: {type: object, shape: quad, translate: [-3.3, 1.1, 0], shader: {code: "nearest_at($|product$, uv())"}}
  card2: {type: object, shape: quad, translate: [-1.1, 1.1, 0], shader: {code: "nearest_at($|sum16$, uv())"}}
  card3: {type: object, shape: quad, translate: [1.1, 1.1, 0], shader: {code: "nearest_at($|sum4$, uv())"}}
  card4: {type: object, shape: quad, translate: [3.3, 1.1, 0], shader: {code: "nearest_at($|integral$, uv())"}}
  floor: {type: object, shape: plane, scale: 400, shader: {type: lambert_shader, tint: "#aab8d4"}}
  lamp: {type: point_light, position: [-2, 7, -4], intensity: 200}
  fill: {type: ambient_light, intensity: 0.6}
  eye:
    type: camera
    layer: {type: render_layer, objects: [$card1, $card2, $card3, $card4, $floor]}
    position: [-3, 4, 10.5]
    target: [-0.2, 0.7, 0]
    angle: 28
    samples: 4
  screen: {type: screen, source: $eye, size: [320, 180]}
