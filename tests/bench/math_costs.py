"""The instructions that functions of ::math and ::base take on TRaX.

    python3 -m tests.bench.math_costs build/traxlab
"""

import argparse
import json
import tempfile
from pathlib import Path

from tests.peers.process import run
from tests.validation.markdown import table

SIDE = 32
MODULE = """mdl 1.8;
import ::base::*;
import ::state::*;
using ::math import *;
export {type} f() {{
  float3 at = state::texture_coordinate(0);
  float x = at.x, y = at.y;
  base::texture_coordinate_info uvw(position: at);
  return {value};
}}
"""
OF_X = ["sin", "cos", "tan", "asin", "acos", "atan", "exp", "exp2", "log", "tanh"]
CASES = [*(f"{name}(x)" for name in OF_X), "sin(400.0 + x)", "sincos(x)[0] + sincos(x)[1]",
         "atan2(x, y)", "pow(x, y)", "pow(x, 5.0)", "fmod(x, y)",
         "base::checker_texture(uvw).mono", "base::tile_texture(uvw).mono",
         "base::perlin_noise_texture(uvw).mono", "base::perlin_noise_bump_texture(uvw)",
         "base::flow_noise_texture(uvw).mono", "base::worley_noise_texture(uvw).mono"]


def instructions(binary: Path, scratch: Path, value: str) -> float:
    """For each pixel."""
    (scratch / "f.mdl").write_text(
        MODULE.format(type="float3" if "bump" in value else "float", value=value))
    run([binary, "material", "render", "f.mdl::f", "--size", SIDE, "--set", "tm.threads=1",
         "--json", "r.json"], scratch)
    return int(json.loads((scratch / "r.json").read_text())["instructions"]) / SIDE**2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traxlab", type=Path)
    binary = parser.parse_args().traxlab.resolve()
    with tempfile.TemporaryDirectory() as folder:
        loop, *costs = (instructions(binary, Path(folder), value) for value in ["x", *CASES])
    print(table(["Expression", "Instructions"],
                ([f"`{value}`", f"{cost - loop:,.0f}"] for value, cost in zip(CASES, costs))))


if __name__ == "__main__":
    main()
