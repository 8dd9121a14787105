"""Times how soon `traxlab render` starts on each example.

    python3 -m tests.bench.frames build/traxlab

Each time is the CPU time of a simulated run of one small frame, with clang's. The second run has
another size, format and number of samples.
"""

import argparse
import json
import os
import tempfile
from pathlib import Path

from tests.peers.process import run
from tests.validation.markdown import table

EXAMPLES = Path(__file__).resolve().parents[2] / "workloads/examples/frames"


def row(traxlab: Path, example: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TRAXLAB_CACHE"] = f"{scratch}/cache"
        first, second = (
            run([traxlab, "render", example, "--frames", 1, "--jobs", 1, "--json", "result.json",
                 *options.split()], Path(scratch))
            for options in ("--size 8", "--size 9 --arg eye.format=rgba8 --num-samples 2"))
        passes = json.loads(Path(scratch, "result.json").read_text())["passes"]
    return [f"`{example.stem}`", str(len(passes)), f"{first.cpu_seconds:.1f}",
            f"{second.cpu_seconds:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("traxlab", type=Path, help="the command")
    parser.add_argument("examples", nargs="*", default=["mirrors", "post", "lights"])
    options = parser.parse_args()
    print(table(["Example", "Passes", "Empty cache, s", "After changes, s"],
                (row(options.traxlab.resolve(), EXAMPLES / f"{name}.yaml")
                 for name in options.examples)))


if __name__ == "__main__":
    main()
