format: 1
description: The wood of another file, inlaid with brass by a node that is written in MDL.
import: [wood.yaml, star.mdl]
nodes:
  board: {type: wood, rings: 14}
  brass: {type: metal, tint: "#e8c170", roughness: 0.25}
  stars: {type: star, uv: {type: place_uv, scale: [8, 4]}, points: 6}
  inlay: {type: mix_materials, a: $board, b: $brass, t: $stars}
