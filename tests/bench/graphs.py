"""Times the lowering of large graphs, and compares a graph's cycles with those of its MDL.

    python3 -m tests.bench.graphs build/traxlab

A time is that of the whole `traxlab material check`, which loads the node library and then reads,
checks and lowers every node: processor time, and the least of several runs. It exits with 1 if a
target is missed.
"""

import argparse
import json
import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from tests.bench.mdl_check import check_ms
from tests.bench.startup import Figure
from tests.peers.process import run
from tests.validation.markdown import table

USUAL_NODES = 1000
TARGET_MS = 200
SAME = Path(__file__).parent.parent / "compiler/graph/same"
SUBGRAPH = """subgraphs:
  part:
    inputs: {v: float, w: float}
    nodes:
      a: {type: multiply, a: $v, b: 0.7}
      b: {type: sine, angle: $a}
      c: {type: mix, a: $b, b: $w}
"""
MIXED = ["{{type: mix, a: $n{a}, b: $n{b}, t: {x}}}", "{{type: multiply, a: $n{a}, b: {x}}}",
         "{{type: add, a: $n{a}, b: $n{b}}}", "{{type: sine, angle: $n{a}}}",
         "{{type: noise, position: [$n{a}, $n{b}, {x}], scale: 3}}",
         "{{type: smoothstep, value: $n{a}, high: {{keys: {{0: {x}, 1: 2}}}}}}"]


def web(patterns: list[str], count: int) -> str:
    """Each node reads the one before it, and often an earlier one too."""
    dice = random.Random(count)
    nodes = (dice.choice(patterns).format(a=i - 1, b=dice.randrange(i), x=f"{dice.random():.3f}")
             for i in range(1, count))
    return "nodes:\n  n0: {type: noise}\n" + "".join(
        f"  n{i}: {node}\n" for i, node in enumerate(nodes, 1))


SHAPES: dict[str, Callable[[int], str]] = {
    "library nodes": lambda n: web(MIXED, n),
    "code nodes": lambda n: web(['{{code: "sin($|n{a}$) * {x} + $|n{b}$"}}'], n),
    "nodes in subgraphs": lambda n: SUBGRAPH + web(["{{type: part, v: $n{a}, w: $n{b}}}"], n // 6),
}


def nested(levels: int) -> str:
    """Expanded, it would have 2^levels nodes."""
    text = "subgraphs:\n  s0: {inputs: {v: float}, nodes: {n: {type: sine, angle: $v}}}\n"
    for k in range(levels):
        text += (f"  s{k + 1}: {{inputs: {{v: float}}, "
                 f"nodes: {{a: {{type: s{k}, v: $v}}, b: {{type: s{k}, v: $a}}}}}}\n")
    return text + f"nodes: {{top: {{type: s{levels}, v: {{type: noise}}}}}}\n"


def lowering_figures(traxlab: Path, file: Path) -> Iterator[Figure]:
    def time_of(text: str, runs: int) -> float:
        file.write_text("format: 1\n" + text)
        return check_ms(traxlab, [file], runs)

    yield Figure("One node", time_of(web(MIXED, 1), 5), None)
    for name, shape in SHAPES.items():
        yield Figure(f"1,000 {name}", time_of(shape(USUAL_NODES), 5), TARGET_MS)
        yield Figure(f"10,000 {name}", time_of(shape(10 * USUAL_NODES), 2), 10 * TARGET_MS)


def nesting_figure(traxlab: Path, file: Path) -> Figure:
    sizes = []
    for levels in (30, 60):
        file.write_text("format: 1\n" + nested(levels))
        run([traxlab, "material", "compile", file, "--class", "--no-line-directives",
             "-o", file.with_suffix(".cc")])
        sizes.append(file.with_suffix(".cc").stat().st_size)
    return Figure(f"Code for 2^60 nodes against 2^30 ({sizes[1]:,} and {sizes[0]:,} bytes)",
                  sizes[1] / sizes[0], 2, "times")


def cycle_figures(traxlab: Path, scratch: Path) -> Iterator[Figure]:
    cases: dict[str, list[str]] = {"on the ball": [], "on the ball, as a class": ["--class"],
                                   "its tint alone": ["--path", "surface.scattering.base.tint"]}
    for name, options in cases.items():
        cycles = []
        for ending in (".yaml", ".mdl"):
            run([traxlab, "material", "render", SAME.with_suffix(ending), "--size", "32", *options,
                 "--json", scratch / "r.json", "--image", scratch / "r.png"])
            cycles.append(json.loads((scratch / "r.json").read_text())["cycles"])
        yield Figure(f"Graph against MDL, {name} ({cycles[0]:,} and {cycles[1]:,} cycles)",
                     100 * abs(cycles[0] / cycles[1] - 1), 2, "%")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("traxlab", type=Path, help="an optimised build of the command")
    traxlab = parser.parse_args().traxlab
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch) / "made_up.yaml"
        figures = [*lowering_figures(traxlab, file), nesting_figure(traxlab, file),
                   *cycle_figures(traxlab, Path(scratch))]
    print(table(["Job", "Measured", "Target"], (figure.row() for figure in figures)))
    return 0 if all(figure.is_met for figure in figures) else 1


if __name__ == "__main__":
    sys.exit(main())
