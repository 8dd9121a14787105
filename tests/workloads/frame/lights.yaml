# Views from straight above a floor, whose shader shows the irradiance. Each has its own lights.
format: 1
import: [own_light.mdl, "::traxlab::pixels"]
subgraphs:
  from_above:
    inputs: {layer: Layer, light: Light, size: {int: 32}}
    nodes:
      view:
        type: camera
        lens: orthographic
        height: 8
        position: [0, 9, 0]
        up: [0, 0, -1]
        layer: $layer
        lights: [$light]
        size: [$size, $size]
    output: view.image
nodes:
  meter: {type: irradiance}
  floor: {type: object, shape: plane, scale: 4, shader: $meter}
  ball: {type: object, translate: [0, 1.5, 0], detail: 96, shader: $meter}
  bare: {type: render_layer, objects: [$floor]}
  both: {type: render_layer, objects: [$floor, $ball]}
  caster: {type: render_layer, objects: [$ball]}
  painted: {type: render_layer, objects: [$floor], material: {type: diffuse, tint: [0.5, 0.25, 1]}}

  bulb: {type: point_light, position: [1, 2, -0.5], tint: [1, 0.5, 0.25], intensity: 10}
  point: {type: from_above, layer: $bare, light: $bulb}
  material: {type: from_above, layer: $painted, light: $bulb}
  own: {type: from_above, layer: $bare, light: {type: wedge, slope: 0.5}}
  slide: {type: processor, size: [64, 64], shader: {code: "color(uv().x, uv().y, 1.0)"}}
  spot:
    type: from_above
    layer: $bare
    light:
      type: uberlight
      position: [0, 4, 0]
      up: [0, 0, -1]
      intensity: 2
      size: [0.6, 0.4]
      edge: [0.2, 0.3]
      roundness: 0.5
      shear: [0.1, 0]
      cut_off: 3
      far_edge: 4
      falloff: 2
      falloff_distance: 2
      beam_distribution: 3
      cookie: $slide

  lamp_map: {type: shadow_map, position: [-2, 5, 1], angle: 110, layer: $both}
  sun_map: {type: shadow_map, position: [-8, 8, 4], lens: orthographic, height: 12, layer: $both}
  round_map: {type: shadow_map, position: $lamp_map.position, target: [0, 9, 0], lens: all_around, size: 400, layer: $both}
  lamp_traced: {type: from_above, size: 64, layer: $both, light: {type: point_light, position: $lamp_map.position}}
  lamp_mapped: {type: from_above, size: 64, layer: $both, light: {type: point_light, position: $lamp_map.position, shadow: $lamp_map}}
  round_mapped: {type: from_above, size: 64, layer: $both, light: {type: point_light, position: $lamp_map.position, shadow: $round_map}}
  sun_traced: {type: from_above, size: 64, layer: $both, light: {type: directional_light, toward: $sun_map.position}}
  sun_mapped: {type: from_above, size: 64, layer: $both, light: {type: directional_light, toward: $sun_map.position, shadow: $sun_map}}

  sky:
    code: |
      float3 d = normalize(state::direction());
      return color(1.0 + d.y + 0.5 * d.x * d.z, 1.0 + d.x * d.y - 0.5 * d.z + d.z * d.z,
                   exp(d.x + 0.5 * d.y));
  nothing: {type: render_layer}
  daylight:
    type: sh_light
    coefficients: {type: sh_capture, source: {type: cube_map, size: 16, layer: $nothing, background: $sky}}
  open: {type: from_above, layer: $caster, light: $daylight}
  ground: {type: object, shape: plane, scale: 4, detail: 32, transfer_rays: 256, shader: $meter}
  occluded: {type: from_above, layer: {type: render_layer, objects: [$ground, $ball]}, light: $daylight}

  eye: {type: camera, position: [0, 1.5, 5], target: $ball.translate, angle: 30, size: [48, 32], layer: $caster, lights: []}
  furnace:
    type: camera
    position: $eye.position
    target: $eye.target
    angle: 10
    size: [4, 4]
    renderer: path
    background: 2
    lights: []
    layer: {type: render_layer, objects: [$ball], material: $painted.material}
  arm: {type: group, rotate: [0, {keys: {0: 0, 1: 90}}, 0]}
  tile: {type: object, model: tile.obj, parent: $arm, translate: [1, 0, 0], scale: [2, 1, 1]}
  veil: {type: object, shape: plane, translate: [0, 1, 3], scale: [4, 1, 1], shader: {code: "float4($|tile.matrix$[3].x, 0.0, 0.0, 0.25)"}}
  model: {type: from_above, layer: {type: render_layer, objects: [$tile, $veil]}, light: {type: ambient_light, intensity: 3.14159265}}

  # Two sheets hang out of sight, above the floor's +z half: the first has a slot at -1 < x < 1.
  slot: {type: processor, size: [8, 1], shader: {code: "abs(uv().x - 0.5) < 0.125 ? 0.0 : 1.0"}}
  fence:
    type: object
    shape: plane
    translate: [0, 10, 2]
    scale: [4, 1, 2]
    material: {type: cutout, base: $painted.material, opacity: {code: "nearest_at($|slot$, uv()).x"}}
  gauze:
    type: object
    shape: plane
    translate: [2, 11, 0]
    scale: [2, 1, 4]
    shader: {code: "float4(float3($|meter$).x, 0.0, 0.0, 0.25)"}
  hung: {type: render_layer, objects: [$ground, $fence, $gauze]}
  noon_map: {type: shadow_map, position: [0, 20, 0], lens: orthographic, height: 8, layer: $hung}
  holes_traced: {type: from_above, layer: $hung, light: {type: directional_light, toward: [0, 1, 0], intensity: 1}}
  holes_mapped: {type: from_above, layer: $hung, light: {type: directional_light, toward: [0, 1, 0], intensity: 1, shadow: $noon_map}}
  holes_ambient: {type: from_above, layer: $hung, light: $daylight}
  holes_eye: {type: camera, lens: orthographic, height: 8, position: [0, 10.5, 0], up: [0, 0, -1], layer: $hung, lights: [], size: [32, 32]}

  all:
    type: processor
    shader:
      code: |
        image($|point$) + image($|material$) + image($|own$) + image($|spot$) +
        image($|lamp_traced$) + image($|lamp_mapped$) + image($|round_mapped$) +
        image($|sun_traced$) + image($|sun_mapped$) + image($|open$) + image($|occluded$) +
        image($|eye.depth$) + image($|furnace.image$) + image($|model$) +
        image($|holes_traced$) + image($|holes_mapped$) + image($|holes_ambient$) +
        image($|holes_eye.depth$)
  screen: {type: screen, source: $all, size: [4, 4], fps: 1}
