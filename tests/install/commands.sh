#!/bin/bash
# Runs one command of each kind that reads traxlab's data or starts a tool, with the traxlab in PATH,
# in a new folder "my work".
set -euo pipefail
mkdir "my work"
cd "my work"
set -x

traxlab new "my tracer"
traxlab run "my tracer" --size 8 --quiet --json a.json --report report.html
traxlab run "my tracer" --size 8 --quiet --native --image native.png
traxlab compare out.png native.png
traxlab sweep "my tracer" --size 8 --quiet --vary config=default,chip-20 --out "my sweep"
traxlab compare a.json a.json --report compare.html
traxlab examples "my examples"
cd "my examples"
traxlab material check materials graphs
traxlab material compile materials/marble.mdl --target glsl -o marble.glsl
traxlab material distill materials/marble.mdl --to ue4 -o simple.mdl
traxlab nodes bricks
traxlab completion bash
