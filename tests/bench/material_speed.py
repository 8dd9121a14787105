"""Compares the simulator's speed on path-traced MDL materials with its speed on spheres.

    python3 -m tests.bench.material_speed build/traxlab

Each figure is the best of several runs, taken in turn. It exits with 1 if any is below half.
"""

import argparse
import json
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tests.peers.process import Argument, run
from tests.validation.markdown import table

EXAMPLES = Path(__file__).resolve().parents[2] / "workloads/examples/materials"
LEAST_RATIO = 0.5


def speed_cases() -> dict[str, list[Argument]]:
    ball: list[Argument] = ["material", "render", "--size", 64]
    cases: dict[str, list[Argument]] = {"`spheres`": ["run", "spheres", "--size", 384]}
    for name in ("glossy", "layered", "marble"):
        cases[f"`{name}.mdl` on the ball"] = [*ball, EXAMPLES / f"{name}.mdl"]
    if folder := os.environ.get("TRAXLAB_MDL_CORPUS"):
        corpus = Path(folder).resolve()
        cases["OmniPBR on the ball"] = [
            *ball, "--class", corpus / "gatling/src/gi/mdl/OmniPBR.mdl"]
        cases["The SDK's glTF material on the ball"] = [
            *ball, "--class", "--mdl-path", corpus / "sdk/examples/mdl",
            "::nvidia::sdk_examples::gltf_support::gltf_material"]
    cases["The pavilion, with `--mdl`"] = [
        "run", "pathtracer", "--mdl", "--size", 96, "--num-samples", 1]
    return cases


def rate(binary: Path, arguments: Sequence[Argument], folder: Path) -> float:
    """Thread-cycles for each second of the simulation, scaled to the CPU time that it got."""
    process = run([binary, *arguments, "--jobs", 1, "--no-image", "--json", "a.json"], folder)
    record = json.loads((folder / "a.json").read_text())
    seconds = record["host"]["simulate_seconds"] * process.cpu_seconds / process.wall_seconds
    return float(record["cycles"] * record["threads"] / seconds)


def speed(binary: Path, folder: Path, runs: int) -> bool:
    cases = speed_cases()
    rounds = [[rate(binary, arguments, folder) for arguments in cases.values()]
              for _ in range(runs + 1)]
    best: list[float] = [max(rates) for rates in zip(*rounds[1:])]  # the first compiles
    print(table(["Program", "Million thread-cycles a second", "Against spheres"],
                ([name, f"{each / 1e6:.0f}", f"{each / best[0]:.2f}"]
                 for name, each in zip(cases, best))))
    return min(best) >= LEAST_RATIO * best[0]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("traxlab", type=Path, help="an optimised build of the command")
    parser.add_argument("--runs", type=int, default=3, choices=range(1, 1001), metavar="N")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        return 0 if speed(options.traxlab.resolve(), Path(scratch), options.runs) else 1


if __name__ == "__main__":
    sys.exit(main())
