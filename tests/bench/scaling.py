"""Times traxlab against itself: on two cores, on large chips, and on a busy host.

    python3 -m tests.bench.scaling [--traxlab build/traxlab] [--shared ../shared]

It needs two idle cores, and exits with 1 if a target is missed.
"""

import argparse
import os
import statistics
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.bench.speed_cases import chip_of, mesh, spheres
from tests.peers.job import Job, Result
from tests.peers.traxlab import Traxlab
from tests.validation.markdown import table

ROOT = Path(__file__).resolve().parents[2]
REPEATS = 5
Row = tuple[str, str, str, bool]  # what, the figure, its target, and whether that is met


def median_runs(traxlab: Traxlab, cases: Sequence[tuple[Job, int]]) -> list[Result]:
    """The cases take turns, so that a slow spell of the host falls on all alike."""
    rounds = [[traxlab.run(job, jobs) for job, jobs in cases] for _ in range(REPEATS)]
    by_case = [[runs[case] for runs in rounds] for case in range(len(cases))]
    return [sorted(runs, key=lambda run: run.process.wall_seconds)[REPEATS // 2]
            for runs in by_case]


def cost_of_thread_cycle(result: Result) -> float:
    """Halted threads are free, so they are left out."""
    active = result.cycles * result.threads * (1 - result.shares["halted"])
    return result.process.wall_seconds / active


def crowded_seconds(traxlab: Traxlab, job: Job, jobs: int) -> float:
    """With as many commands at once as there are cores."""
    cores = len(os.sched_getaffinity(0))
    with ThreadPoolExecutor(cores) as pool:
        runs = pool.map(lambda _: median_runs(traxlab, [(job, jobs)])[0], range(cores))
        return statistics.mean(run.process.wall_seconds for run in runs)


def measure(traxlab: Traxlab, name: str, by_tms: dict[int, Job]) -> Iterator[Row]:
    shared_out = (20, 80, 256)
    runs = median_runs(traxlab, [*((job, 1) for job in by_tms.values()),
                                 *((by_tms[tms], 2) for tms in shared_out)])
    alone = dict(zip(by_tms, runs))
    for tms, pair in zip(shared_out, runs[len(alone):]):
        gain = alone[tms].process.wall_seconds / pair.process.wall_seconds
        yield f"{name}, {tms} TMs: speed on 2 host threads", f"{gain:.2f}x", "1.7x", gain >= 1.7
        serial = alone[tms].serial_share
        yield (f"{name}, {tms} TMs: serial share, and Amdahl's bound for 16 cores",
               f"{serial:.1%}, {1 / (serial + (1 - serial) / 16):.1f}x", "", True)

    growth = cost_of_thread_cycle(alone[256]) / cost_of_thread_cycle(alone[4])
    yield f"{name}: cost of a thread-cycle, 256 TMs to 4", f"{growth:.2f}x", "2x", growth <= 2
    kib = ((alone[256].process.peak_mib - alone[4].process.peak_mib) * 1024
           / (alone[256].threads - alone[4].threads))
    yield f"{name}: memory for each further thread", f"{kib:.0f} KiB", "64 KB", kib < 62.5

    crowded = crowded_seconds(traxlab, by_tms[20], 16) / crowded_seconds(traxlab, by_tms[20], 1)
    yield (f"{name}, 20 TMs, no core free: time with `--jobs 16` to `--jobs 1`", f"{crowded:.2f}x",
           "1.5x", crowded <= 1.5)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--traxlab", type=Path, default=ROOT / "build/traxlab")
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    arguments = parser.parse_args()
    shared = arguments.shared.resolve()

    rows: list[Row] = []
    with tempfile.TemporaryDirectory() as scratch:
        traxlab = Traxlab(arguments.traxlab, Path(scratch))
        for name, job, size in (("spheres", spheres, 768), ("mesh", mesh, 256)):
            by_tms = {tms: job(shared, chip_of(tms), size) for tms in (4, 20, 80, 256)}
            rows += measure(traxlab, f"{name} {size}²", by_tms)
    print(table(("What", "Measured", "Target"),
                ((what, figure, target if is_met else f"{target}: **missed**")
                 for what, figure, target, is_met in rows)))
    return int(not all(is_met for *_, is_met in rows))


if __name__ == "__main__":
    sys.exit(main())
