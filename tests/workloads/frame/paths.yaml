# Each camera looks down -z at a square from -0.5 to 0.5, unless it says otherwise.
format: 1
import: [media.mdl]
nodes:
  ball: {type: sphere_sdf}
  # Its skin is thick, so that many paths scatter within that.
  milk: {type: raymarch_field, field: $ball, min_distance: 0.01, material: {type: cloud, ior: 1.3}}
  room: {type: object, shape: box, scale: 8, shader: 1}
  furnace: {type: camera, lens: orthographic, height: 1, renderer: path, samples: 256, bounces: 16, lights: [], layer: {type: render_layer, objects: [$milk, $room]}}
  # Only scattering brings light from the camera's side back to it.
  backlit:
    {type: camera, lens: orthographic, height: 1, renderer: path, samples: 1024, lights: [], layer: {type: render_layer, objects: $milk},
     background: "state::direction().z > 0.0 ? 1.0 : 0.0"}
  drop: {type: object, detail: 64, material: $milk.material}
  backlit_mesh:
    {type: camera, lens: orthographic, height: 1, renderer: path, samples: 1024, lights: [], layer: {type: render_layer, objects: $drop},
     background: $backlit.background}

  slab:
    type: raymarch_field
    field: {type: box_sdf, size: [4, 4, 2], edge_radius: 0}
    material: {type: absorbing, tint: [0.5, 0.8, 1], base: {type: glass, ior: 1}}
  through: {type: camera, lens: orthographic, height: 1, renderer: path, samples: 64, bounces: 0, background: 1, lights: [], layer: {type: render_layer, objects: $slab}}
  within: {type: camera, position: 0, target: [0, 0, -1], lens: orthographic, height: 1, renderer: path, samples: 64, background: 1, lights: [], layer: $through.layer}

  # A small panel, out of sight, lights a wall.
  wall: {type: raymarch_field, field: {type: plane_sdf, axis: z}, material: {type: diffuse, tint: 0.5}}
  panel: {type: object, shape: quad, translate: [0, 0, 10], rotate: [0, 180, 0], scale: 0.05, material: {type: emission, strength: 10000}}
  lit: {type: camera, lens: orthographic, height: 1, renderer: path, samples: 4, bounces: 0, lights: [], layer: {type: render_layer, objects: [$wall, $panel]}}
  foggy:
    {type: camera, lens: orthographic, height: 1, renderer: path, bounces: 0, fog: 0, fog_density: 0.1, layer: {type: render_layer, objects: $wall},
     lights: [{type: directional_light, toward: [0, 0, 1], intensity: 3.14159265}]}
  mixed: {type: camera, position: [0, 1, 5], size: [12, 12], renderer: path, samples: 2, layer: {type: render_layer, objects: [$milk, $wall, $panel]}}

  all:
    type: processor
    shader:
      code: "float4(float(tex::width($|furnace.image$) + tex::width($|backlit.image$) + tex::width($|backlit_mesh.image$) + tex::width($|through.image$) + tex::width($|within.image$) + tex::width($|lit.image$) + tex::width($|foggy.depth$)))"
  screen: {type: screen, source: $all, size: 4}
