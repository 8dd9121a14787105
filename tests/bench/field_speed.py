"""What fields cost: against C++, by repetitions, in the examples, and at 1920 x 1080 on the host.

    python3 -m tests.bench.field_speed build/traxlab

The exit status is 1 if a target is missed.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from tests.peers.process import Argument, CommandError, run
from tests.validation.markdown import table

HERE = Path(__file__).resolve().parent / "fields"
EXAMPLES = HERE.parents[2] / "workloads/examples/fields"
TWENTY = HERE / "twenty.yaml"
POINTS = 128 * 128
MOST_RATIO = 1.1
MOST_SECONDS = 3


class Bench:
    def __init__(self, binary: Path, scratch: Path) -> None:
        self._binary = binary.resolve()
        self._scratch = scratch
        self.missed: list[str] = []

    def _record(self, *arguments: Argument) -> Any:
        run([self._binary, *arguments, "--json", "r.json"], self._scratch)
        return json.loads((self._scratch / "r.json").read_text())

    def _each(self, *arguments: Argument) -> float:
        """Thread-cycles for each point."""
        record = self._record(*arguments)
        return float(record["cycles"] * record["threads"] / POINTS)

    def _by_hand(self, field: str, *more: Argument) -> float:
        return self._each("run", HERE / "by_hand.cc", "-D", f"FIELD={field}", *more)

    def _in_frame(self, field: str, *more: Argument) -> float:
        return self._each("render", TWENTY, "--show", "probe", "--size", "1x1",
                          "--arg", f"probe.vector={field}", *more)

    def against_cpp(self) -> str:
        loop, passes = self._by_hand("nothing"), self._in_frame("$nothing")
        rows = []
        for field, node in (("planet", "planet"), ("temple", "temple"), ("all", "painted")):
            run([self._binary, "material", "compile", f"{TWENTY}::{node}",
                 "--path", "compiled=distance", "-o", "compiled.cc"], self._scratch)
            check = self._record("run", HERE / "by_hand.cc", "compiled.cc",
                                 "-D", f"FIELD={field}", "-D", "CHECK")
            if check["counters"]["disagreements"] != 0:
                raise CommandError(f"the two forms of {node} give different distances")
            for kind, ours, theirs in (
                    ("at run time", self._in_frame(f"${node}") - passes,
                     self._by_hand(field, "-D", "RUN_TIME") - loop),
                    ("compiled in", self._by_hand("generated", "compiled.cc") - loop,
                     self._by_hand(field) - loop)):
                rows.append([f"`{node}`", kind, f"{ours:.0f}", f"{theirs:.0f}",
                             f"{ours / theirs:.2f}"])
                if ours / theirs > MOST_RATIO:
                    self.missed.append(f"{node}, {kind}")
        return table(["Node", "Parameters", "Generated", "C++", "Ratio"], rows)

    def repetitions(self) -> str:
        passes = self._in_frame("$nothing")
        costs = {count: self._in_frame("$dimple_ring", "--arg", f"dimple_ring.repetitions={count}")
                 for count in (8, 10_000)}
        if len(set(costs.values())) != 1:
            self.missed.append("repetitions")
        return table(["Repetitions", "Thread-cycles"],
                     [[f"{count:,}", f"{cost - passes:.3f}"] for count, cost in costs.items()])

    def examples(self) -> str:
        rows = []
        for file in sorted(EXAMPLES.glob("*.yaml")):
            record = self._record("render", file, "--size", "160x90", "--num-samples", 1)
            counters = record["counters"]
            rays = counters["marched rays"]
            rows.append([file.stem, f"{record['cycles']:,}", f"{record['issue_rate']:.0%}",
                         f"{rays:,}", f"{counters['march steps'] / rays:.1f}",
                         f"{counters['rays that reached max_steps']:,}"])
        return table(["Example", "Cycles", "Issue rate", "Marched rays", "Steps each",
                      "At `max_steps`"], rows)

    def full_size(self) -> str:
        rows = []
        for shadow in ("no_shadow", "traced_shadow"):
            command: list[Argument] = [self._binary, "render", TWENTY, "--native", "--jobs", 2,
                                       "--arg", f"sun.shadow={{type: {shadow}}}"]
            run([*command, "--size", "8x8"], self._scratch)
            best = min(run(command, self._scratch).wall_seconds for _ in range(3))
            rows.append([f"`{shadow}`", f"{best:.2f}"])
            if best >= MOST_SECONDS:
                self.missed.append(f"1920 x 1080, {shadow}")
        return table(["The sun has", "Seconds"], rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traxlab", type=Path)
    parts = [Bench.against_cpp, Bench.repetitions, Bench.examples, Bench.full_size]
    parser.add_argument("--only", choices=[part.__name__ for part in parts])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.traxlab, Path(scratch))
        for part in parts:
            if options.only in (None, part.__name__):
                print(part(bench), end="\n\n")
    print(f"Missed: {'; '.join(bench.missed)}" if bench.missed else "Every target is met.")
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
