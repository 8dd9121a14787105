# Which 32-thread TM traces the most rays for its area? docs/best-tm.md goes through the answer.
#   traxlab optimize studies/best-tm.yaml --out best-tm
format: 1
title: The best 32-thread TM
objective: rays-per-area

# One primary ray and one shadow ray for each pixel, as in the published study.
program: pathtracer
ray-depth: 1
size: 128

config: mimd-tm
set:
  # The published areas are of a TM alone, with no local stores.
  cost.l2.area_mm2: 0
  cost.local_store.area_mm2: 0

vary:
  tm.icache.count: 1..8:x2
  tm.icache.banks: 1..32
  tm.units.intmul.count: 1..8:x2
  tm.units.fpmul.count: 1..16:x2
  tm.units.fpadd.count: 1..16:x2
  tm.units.fpinv.count: 1..4:x2
  tm.l1.size: 1KiB..64KiB
  tm.l1.banks: 1..16
