"""Times traxlab and SimTRaX on the same programs, pictures and chips, one after the other.

    python3 -m tests.bench.speed --simtrax PATH/sim/simtrax [--suite NAME]...

Times are of whole commands, by the clock, with the program already compiled. So run it on an idle
computer; it takes some minutes. It exits with 1 if a floor is missed.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tests.bench.speed_cases import Case, suites
from tests.peers.job import Job, Result
from tests.peers.process import CommandError
from tests.peers.simtrax import Simtrax
from tests.peers.traxlab import Traxlab
from tests.validation.markdown import table

ROOT = Path(__file__).resolve().parents[2]
REPEATS = 5
HEADLINE_FLOOR = 30
HEADLINE_GOAL = 50
CASE_FLOOR = 15


def typical_run(traxlab: Traxlab, job: Job, host_threads: int) -> Result:
    """The median of several, after one that compiles the program."""
    runs = [traxlab.run(job, host_threads) for _ in range(1 + REPEATS)][1:]
    return sorted(runs, key=lambda run: run.process.wall_seconds)[REPEATS // 2]


def share_of_like_bytes(ours: Result, theirs: Result, size: int) -> float:
    a, b = (result.image.read_bytes()[-3 * size * size:] for result in (ours, theirs))
    return sum(abs(x - y) <= 2 for x, y in zip(a, b, strict=True)) / len(a)


@dataclass(frozen=True)
class Comparison:
    case: Case
    ours: Result
    theirs: Result

    HEADER = ("Program", "Chip", "Host threads", "SimTRaX s", "traxlab s", "M thread-cycles/s",
              "M instructions/s", "Peak MiB", "Ratio")

    @property
    def ratio(self) -> float:
        return self.theirs.process.wall_seconds / self.ours.process.wall_seconds

    @property
    def is_too_slow(self) -> bool:
        return self.case.job.chip.threads >= 8 and self.ratio < CASE_FLOOR

    def row(self) -> Sequence[object]:
        job, ours, seconds = self.case.job, self.ours, self.ours.process.wall_seconds
        return [f"{job.program.stem} {job.size}²", self.case.chip_name, self.case.host_threads,
                f"{self.theirs.process.wall_seconds:.1f}", f"{seconds:.3f}",
                f"{ours.cycles * ours.threads / seconds / 1e6:.0f}",
                f"{ours.instructions / seconds / 1e6:.0f}", f"{ours.process.peak_mib:.0f}",
                f"**{self.ratio:.1f}**" if self.is_too_slow else f"{self.ratio:.1f}"]


def compare(case: Case, traxlab: Traxlab, simtrax: Simtrax) -> Comparison:
    theirs = simtrax.run(case.job, case.host_threads)
    ours = typical_run(traxlab, case.job, case.host_threads)
    if (alike := share_of_like_bytes(ours, theirs, case.job.size)) < 0.998:
        kept = Path(tempfile.mkdtemp(prefix="unlike-"))
        shutil.copy(ours.image, kept / "traxlab.ppm")
        shutil.copy(theirs.image, kept / "simtrax.ppm")
        raise CommandError(f"{case.job.program.stem} on {case.chip_name}: only {alike:.1%} of the "
                           f"two pictures are alike; both are in {kept}")
    return Comparison(case, ours, theirs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--simtrax", type=Path, required=True,
                        help="the SimTRaX binary, in the sim folder of its checkout")
    parser.add_argument("--traxlab", type=Path, default=ROOT / "build/traxlab")
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--suite", action="append", choices=list(suites(ROOT)))
    arguments = parser.parse_args()

    is_missed = False
    with tempfile.TemporaryDirectory() as scratch:
        traxlab = Traxlab(arguments.traxlab, Path(scratch))
        simtrax = Simtrax(arguments.simtrax, arguments.shared, Path(scratch))
        for name, cases in suites(arguments.shared.resolve()).items():
            if arguments.suite and name not in arguments.suite:
                continue
            results = [compare(case, traxlab, simtrax) for case in cases]
            print(f"\n{name}\n\n{table(Comparison.HEADER, (each.row() for each in results))}",
                  flush=True)
            is_missed |= any(each.is_too_slow for each in results)
            if name == "headline":
                mean = statistics.geometric_mean(each.ratio for each in results)
                print(f"\nGeometric mean {mean:.1f} (goal {HEADLINE_GOAL}, floor {HEADLINE_FLOOR})")
                is_missed |= mean < HEADLINE_FLOOR
    return int(is_missed)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (CommandError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
