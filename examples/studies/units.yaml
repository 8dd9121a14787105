# Do ray-tracing units pay for their area? docs/units-study.md goes through the answer.
#   traxlab sweep studies/units.yaml --scene MODEL.obj --out units
format: 1
title: Software, pipelines or a traversal unit

program: rays.cc
param: {intersect: auto}
size: 256

set:
  tms_per_l2: 20
  # Room for any of the walks, wherever it lies in the program.
  tm.icache.size: 8KiB
  tm.icache.ways: 2

vary:
  param.rays: [primary, diffuse]
  config: [default, rt-pipelines, rt]
  wide-bvh: [no, yes]
