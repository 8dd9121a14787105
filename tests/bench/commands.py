"""Times every command, and the C++ API, on an input of a usual size and on one ten times as large.

    python3 -m tests.bench.commands build/traxlab [--api build/tests/limits/api_bench] [WORD...]

Words choose the jobs whose names have one. A figure is the processor time or the peak memory of the
whole command. One that had to compile a program is run again, so clang is left out. It exits with 1
if ten times the input takes over 15 times the time or memory.
"""

import argparse
import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tests.bench import large_inputs as make
from tests.bench.graphs import MIXED, web
from tests.bench.large_inputs import side_of
from tests.peers.process import Finished, run
from tests.validation.markdown import table

MOST_GROWTH = 15
MATERIALS = Path(__file__).resolve().parents[2] / "workloads/examples/materials"
MARBLE, TEXTURED = (shlex.quote(str(MATERIALS / name)) for name in ("marble.mdl", "textured.mdl"))
TINY = "--size 8"


@dataclass(frozen=True)
class Case:
    command: str
    unit: str  # what grows; empty if nothing can
    usual: int
    # Makes the inputs in a folder, and gives the rest of the command line. After each `&&` comes
    # another whole one, which is run first and is not timed.
    arguments: Callable[[Path, int], str]

    @property
    def name(self) -> str:
        return f"`{self.command}`" + (f", {self.usual:,} {self.unit}" if self.unit else "")


def picture(program: str) -> Callable[[Path, int], str]:
    return lambda _, pixels: f"{program} --size {side_of(pixels)}"


def model(writer: Callable[[Path, int], str], more: str = "") -> Callable[[Path, int], str]:
    return lambda at, n: f"pathtracer {TINY} --model {writer(at, n)} {more}"


def given(writer: Callable[[Path, int], str], more: str = "") -> Callable[[Path, int], str]:
    return lambda at, n: f"{writer(at, n)} {more}"


def two_records(at: Path, functions: int) -> str:
    program = f"run {make.long_program(at, functions)} {TINY} --profile"
    return (f"a.json b.json && {program} --json a.json && {program} --json b.json "
            "--set tm.threads=16")


def class_of_pictures(at: Path, pictures: int) -> str:
    (at / "class").mkdir()
    reference = make.png(at, 128**2)
    for i in range(pictures):
        shutil.copy(at / reference, at / f"class/{i}.png")
    return f"{reference} class"


def count(_: Path, size: int) -> str:
    return str(size)


def grid(_: Path, points: int) -> str:
    return f"spheres --size 2 --vary tm.l1.latency=1..10 --vary l2.latency=1..{points // 10}"


def shading_graph(at: Path, nodes: int) -> str:
    return make.write(at, "web.yaml", "format: 1\n" + web(MIXED, nodes))


DATA_READER = 'storei(trax_data("zeros").words, GetFrameBuffer(), 0);'
CASES = [
    Case("new", "", 1, lambda at, n: "out"),
    Case("machines", "", 1, lambda at, n: ""),
    Case("run", "pixels", 128**2, picture("pathtracer")),
    Case("run --native", "pixels", 1024**2, picture("spheres")),
    Case("run --profile", "pixels", 128**2, picture("pathtracer")),
    Case("run --report r.html", "pixels", 128**2, picture("pathtracer")),
    Case("run --advise", "pixels", 48**2, picture("pathtracer")),
    Case("run --memory-trace t.txt", "pixels", 128**2, picture("pathtracer")),
    Case("run --perfetto t.json", "cycles", 4000, lambda at, n: f"spheres --pipeline 1-{n}"),
    Case("run --vcd t.vcd", "cycles", 4000, lambda at, n: f"spheres --pipeline 1-{n}"),
    Case("run", "TMs", 100, lambda at, n: f"spheres {TINY} --set l2s=10 --num-TMs {n // 10}"),
    Case("run", "printed lines", 20_000, given(make.printing_program)),
    Case("run --report r.html", "functions", 300, given(make.long_program, "--annotate")),
    Case("run", "MB of `--data`", 20, lambda at, n:
         f"{make.program(at, DATA_READER)} --data zeros={make.zeros(at, n * 10**6)}"),
    Case("run", "OBJ triangles", 200_000, model(make.sphere_obj)),
    Case("run", "OBJ files", 1000, model(make.obj_list)),
    Case("run", "glTF triangles", 200_000, model(lambda at, n: make.gltf(at, 1, n))),
    Case("run", "glTF nodes", 3000, model(lambda at, n: make.gltf(at, n, 12))),
    Case("run --mdl", "materials", 200, model(make.materials_obj)),
    Case("run --mdl", "textures of 512²", 10,
         model(lambda at, n: make.materials_obj(at, n, 512**2))),
    Case("run --mdl", "texels of environment", 2 * 10**6, lambda at, n:
         f"pathtracer {TINY} --environment {make.environment(at, n)}"),
    Case("disassemble", "functions", 300, given(make.long_program)),
    Case("compare", "profiled functions", 300, two_records),
    Case("compare", "pictures", 100, class_of_pictures),
    Case("sweep --out out", "points", 100, grid),
    Case("sweep", "points done already", 100,
         lambda at, n: f"{grid(at, n)} && sweep {grid(at, n)}"),
    Case("optimize --out out", "machines", 20, lambda at, n: f"spheres --size 16 --budget {n}"),
    Case("render --native", "pixels", 512**2, lambda at, n: picture(make.moving_graph(at))(at, n)),
    Case("render", "frames", 24, lambda at, n: f"{make.moving_graph(at)} {TINY} --frames {n}"),
    Case("render", "objects", 200, given(make.objects_graph, TINY)),
    Case("render", "lights", 20, given(make.lights_graph, TINY)),
    Case("render", "passes", 30, given(make.passes_graph, TINY)),
    Case("render", "shapes in a field", 20, given(make.fields_graph, TINY)),
    Case("render", "points", 2000, given(make.points_graph, TINY)),
    Case("nodes --import", "functions", 1000, given(make.functions_mdl, "--markdown")),
    Case("material check", "functions", 3000, given(make.functions_mdl)),
    Case("material inspect --class", "graph nodes", 1000, given(shading_graph)),
    Case("material compile --target glsl", "operations", 2000, given(make.long_tint_mdl)),
    Case("material compile --target hlsl --surface", "layers", 20, given(make.layers_mdl)),
    Case("material render", "pixels", 32**2, picture(MARBLE)),
    Case("material render --native", "texels", 2048**2, lambda at, n:
         f"{TEXTURED} {TINY} --arg 'image=texture_2d(\"./{make.png(at, n)}\")'"),
    Case("material gallery -o g.md", "materials", 1, given(make.materials_mdl, TINY)),
    Case("material maps -o out", "texels", 2 * 10**6, given(make.environment)),
    Case("material distill --to ue4", "layers", 10, given(make.layers_mdl)),
    Case("material bake --mesh ball -o m.glb", "texels", 256**2, picture(MARBLE)),
    Case("material compare --to ue4 --texture-size 64", "pixels", 32**2, picture(MARBLE)),
]
API_CASES = [
    Case("launch", "launches of one `Simulation`", 300, count),
    Case("simulate", "`Simulation`s, one after another", 100, count),
    Case("edit", "transactions of a `Database`", 1000, count),
    Case("generate", "materials in a `LinkUnit`", 100, count),
    Case("lower", "nodes, loaded and lowered ten times", 200, shading_graph),
]
ALL_CASES = CASES + API_CASES


def command_lines(number: int, folder: Path, size: int) -> list[str]:
    case = ALL_CASES[number]
    return f"{case.command} {case.arguments(folder, size)}".split("&&")


def measure(binary: Path, case: Case, size: int, scratch: Path) -> Finished:
    folder, cache = scratch / "job", scratch / "cache"
    os.environ["TRAXLAB_CACHE"] = str(cache)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    # A command's peak memory counts that of the process that starts it, which must stay small.
    with ProcessPoolExecutor(1) as maker:
        timed, *before = maker.submit(command_lines, ALL_CASES.index(case), folder, size).result()
    for line in before:
        run([binary, *shlex.split(line)], folder)
    cached = set(cache.rglob("*"))
    first = run([binary, *shlex.split(timed)], folder)
    if set(cache.rglob("*")) == cached:
        return first
    shutil.rmtree(folder / "out", ignore_errors=True)
    return run([binary, *shlex.split(timed)], folder)


def row(binary: Path, case: Case, scratch: Path) -> tuple[list[str], bool]:
    """With whether it grows too fast."""
    sizes = [case.usual, 10 * case.usual] if case.unit else [case.usual]
    runs = [measure(binary, case, size, scratch) for size in sizes]
    cells = [f"{each.cpu_seconds:.2f} s, {each.peak_mib:,.0f} MiB" for each in runs]
    if not case.unit:
        return [case.name, *cells, "", ""], False
    time = runs[1].cpu_seconds / runs[0].cpu_seconds
    memory = runs[1].peak_mib / runs[0].peak_mib
    is_over = max(time, memory) > MOST_GROWTH
    growth = f"{time:.1f}, {memory:.1f}"
    return [case.name, *cells, f"**{growth}**" if is_over else growth], is_over


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("traxlab", type=Path, help="an optimised build of the command")
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument("--api", type=Path, help="an optimised build of api_bench")
    options = parser.parse_intermixed_args()
    jobs = [(options.traxlab, case) for case in CASES]
    jobs += [(options.api, case) for case in API_CASES if options.api]
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for binary, case in jobs:
            if any(word in case.name for word in options.words or [""]):
                rows.append(row(binary.resolve(), case, Path(scratch)))
                print(*rows[-1][0], sep="   ", file=sys.stderr)
    print(table(["Job, and its usual size", "Usual", "Ten times", "Growth"],
                (cells for cells, _ in rows)))
    return 1 if any(is_over for _, is_over in rows) else 0


if __name__ == "__main__":
    sys.exit(main())
