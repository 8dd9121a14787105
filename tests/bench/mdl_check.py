"""Times `traxlab material check` on real files, and on made-up ones at two sizes.

    python3 -m tests.bench.mdl_check build/traxlab

The real files come from the folder in TRAXLAB_MDL_CORPUS; see docs/material-checks.md. Each
time is the
process's processor time, and the least of several runs. It exits with 1 if a target is missed.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from tests.bench.startup import Figure
from tests.peers.process import Argument, run
from tests.validation.markdown import table

HEADER = "mdl 1.10; import ::df::*, ::math::*, ::state::*, ::anno::*;\n"
USUAL_LINES = 10_000  # OmniPBR and its imports
GROWTH_LIMIT = 20


def lines(pattern: str, count: int) -> str:
    return "".join(pattern.format(i=i, next=i + 1) + "\n" for i in range(count))


SHAPES: dict[str, Callable[[int], str]] = {
    "functions": lambda n: lines(
        "export float f{i}(float3 a, float b = {i}) = math::lerp(a.x, b, math::length(a));", n),
    "statements": lambda n: "float f(float v0) {\n" + lines(
        "float v{next} = v{i} * 2; if (v{next} > 1) v0 -= v{i}++;", n) + "return v0; }",
    "let variables": lambda n: "material m(bsdf b0) = let {\n" + lines(
        "bsdf b{next} = df::weighted_layer(0.5, layer: b{i}, base: b{i});", n)
    + f"}} in material(surface: material_surface(b{n}));",
    "annotated variants": lambda n: "export material m(color c) = material(ior: c);\n" + lines(
        'export material v{i}(*) [[ anno::display_name("{i}") ]] = m(color({i}));', n),
    "table rows": lambda n: "const float3[] t(\n" + lines("float3({i}.5, 0.25, -1.0),", n) + ");",
    "enumerators and cases": lambda n: "enum e {\n" + lines("e{i},", n // 2)
    + "}; int f(e x) { switch (x) {\n" + lines("case e{i}: return {i};", n // 2) + "} }",
    "warnings": lambda n: lines(
        'texture_2d t{i}() [[ anno::nam("") ]] = texture_2d("t{i}.png");', n),
}


def check_ms(traxlab: Path, arguments: Sequence[Argument], runs: int) -> float:
    command: list[Argument] = [traxlab, "material", "check", *arguments]
    return 1000 * min(run(command).cpu_seconds for _ in range(runs))


def real_figures(traxlab: Path, corpus: Path) -> Iterator[Figure]:
    omni = corpus / "gatling/src/gi/mdl"
    yield Figure("OmniPBR with its imports", check_ms(traxlab, [omni / "OmniPBR.mdl"], 15), 100)
    folders = [corpus / "sdk/examples", corpus / "materialx/source/MaterialXGenMdl/mdl", omni]
    yield Figure("The three projects' files, in one command", check_ms(traxlab, folders, 5), None)


def made_up_figures(traxlab: Path, file: Path) -> Iterator[Figure]:
    file.write_text(HEADER + "import ::std::*, ::base::*; material m() = material();")
    yield Figure("The whole library", check_ms(traxlab, [file], 15), None)
    for name, shape in SHAPES.items():
        times = []
        for count in (USUAL_LINES, 10 * USUAL_LINES):
            file.write_text(HEADER + shape(count))
            times.append(check_ms(traxlab, [file], 2))
        yield Figure(f"Ten times the {name} ({times[0]:.0f} to {times[1]:.0f} ms)",
                     times[1] / times[0], GROWTH_LIMIT, "times")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("traxlab", type=Path, help="an optimised build of the command")
    traxlab = parser.parse_args().traxlab
    corpus = os.environ.get("TRAXLAB_MDL_CORPUS")
    if corpus is None:
        print("OmniPBR is left out: TRAXLAB_MDL_CORPUS is not set", file=sys.stderr)
    figures = [] if corpus is None else list(real_figures(traxlab, Path(corpus)))
    with tempfile.TemporaryDirectory() as scratch:
        figures += made_up_figures(traxlab, Path(scratch) / "made_up.mdl")
    print(table(["Job", "Measured", "Target"], (figure.row() for figure in figures)))
    return 0 if all(figure.is_met for figure in figures) else 1


if __name__ == "__main__":
    sys.exit(main())
