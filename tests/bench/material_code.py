"""How fast generated material code is, and how soon it runs.

    python3 -m tests.bench.material_code build/traxlab

OmniPBR is looked for under $TRAXLAB_MDL_CORPUS. The exit status is 1 if a target is missed.
"""

import argparse
import json
import math
import os
import sys
import tempfile
from pathlib import Path

from tests.peers.process import Argument, CommandError, Finished, run
from tests.validation.markdown import table

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "workloads/examples/materials"
PAIRS = ROOT / "tests/bench/materials"
PICTURE = f'texture_2d("{EXAMPLES / "grid.png"}")'
PIXELS = 128 * 128
MOST_RATIO = 1.1

# A row's name, its function, the flags for by_hand.cc, and the most that the ratio may be.
PAIRINGS: list[tuple[str, str, list[str], float]] = [
    ("Value noise through a colour ramp", "clouds", [], MOST_RATIO),
    ("A ray-marched field", "marched", [], MOST_RATIO),
    ("A bilinear sRGB texture", "image", [], MOST_RATIO),
    ("Bricks", "bricks", ["-D", "ANY_RANGE"], MOST_RATIO),
    ("Bricks, where the C++ is wrong past 2^31", "bricks", [], math.inf),
]

Row = tuple[list[str], bool]  # its cells, and whether it meets its target


class Bench:
    def __init__(self, binary: Path, scratch: Path) -> None:
        self._binary = binary.resolve()
        self._scratch = scratch

    def _traxlab(self, *arguments: Argument) -> Finished:
        return run([self._binary, *arguments], self._scratch)

    def _simulate(self, *source: Argument) -> tuple[int, bytes]:
        """The cycles, and the picture's floats."""
        self._traxlab("run", PAIRS / "driver.cc", *source, "--data", "resources=resources",
                      "--data", "arguments=arguments", "--json", "r.json", "--image", "r.exr")
        record = json.loads((self._scratch / "r.json").read_text())
        return record["cycles"] * record["threads"], (self._scratch / "r.exr").read_bytes()

    def _generated(self, function: str) -> tuple[int, bytes]:
        picture = ["--arg", f"picture={PICTURE}"] if function == "image" else []
        self._traxlab("material", "compile", f"{PAIRS / 'functions.mdl'}::{function}", *picture,
                      "--class", "--path", "shade=", "-o", "generated.cc",
                      "--resources", "resources", "--arguments", "arguments")
        return self._simulate("generated.cc")

    def against_cpp(self) -> list[Row]:
        driver, _ = self._generated("nothing")
        rows = []
        for name, function, flags, limit in PAIRINGS:
            ours, picture = self._generated(function)
            theirs, expected = self._simulate(
                PAIRS / "by_hand.cc", "-D", f"FUNCTION={function}", *flags)
            if picture != expected:
                raise CommandError(f"the two forms of {function} give different pictures")
            ratio = (ours - driver) / (theirs - driver)
            each = [f"{(cycles - driver) / PIXELS:.0f}" for cycles in (ours, theirs)]
            rows.append(([name, *each, f"{ratio:.2f}"], ratio <= limit))
        return rows

    def start(self, name: str, limit: float, *arguments: Argument) -> Row:
        """From the command to the end of a one-pixel run: with an empty cache, then again."""
        os.environ["TRAXLAB_CACHE"] = tempfile.mkdtemp(dir=self._scratch)
        cold, warm = (self._traxlab("material", "render", *arguments, "--width", 1, "--height", 1)
                      for _ in range(2))
        cells = [name, f"{cold.cpu_seconds:.2f}", f"{warm.cpu_seconds:.2f}", f"{limit:g}"]
        return cells, cold.cpu_seconds <= limit

    def starts(self) -> list[Row]:
        files = sorted(EXAMPLES.glob("*.mdl"))
        rows = [self.start(file.stem, 2, file, "--class", "--param", "shape=square")
                for file in files]
        corpus = os.environ.get("TRAXLAB_MDL_CORPUS")
        if not corpus:
            print("OmniPBR is left out: TRAXLAB_MDL_CORPUS is not set\n")
            return rows
        omni = Path(corpus).resolve() / "gatling/src/gi/mdl/OmniPBR.mdl"
        for path in ("surface.scattering.base.base.layer.tint", "geometry.normal"):
            rows.append(self.start(f"OmniPBR, `{path}`", 10, omni, "--class", "--path", path))
        return rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traxlab", type=Path)
    binary = parser.parse_args().traxlab
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(binary, Path(scratch))
        cycles, starts = bench.against_cpp(), bench.starts()
    for header, rows in ((["Function", "Generated", "C++", "Ratio"], cycles),
                         (["Material", "Empty cache, s", "Cached, s", "Target, s"], starts)):
        print(table(header, [cells for cells, _ in rows]), end="\n\n")
    missed = [cells[0] for cells, is_met in cycles + starts if not is_met]
    print(f"Missed: {', '.join(missed)}" if missed else "Every target is met.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
