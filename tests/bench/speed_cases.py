"""What the speed benchmarks run. Each job takes SimTRaX 5 s or more on one host thread."""

from dataclasses import dataclass, replace
from pathlib import Path

from tests.peers.job import Chip, Job, sponza

PROGRAMS = Path(__file__).resolve().parent / "programs"


@dataclass(frozen=True)
class Case:
    job: Job
    host_threads: int = 1
    remark: str = ""

    @property
    def chip_name(self) -> str:
        chip = self.job.chip
        return f"{chip.l2s * chip.tms_per_l2} x {chip.threads}{self.remark and ', '}{self.remark}"


def chip_of(tms: int, threads: int = 32) -> Chip:
    l2s = {80: 4, 256: 8}.get(tms, 1)
    return Chip(l2s, tms // l2s, threads)


def spheres(shared: Path, chip: Chip, size: int = 256) -> Job:
    return Job(shared / "programs/spheres.cc", size, chip)


def mesh(shared: Path, chip: Chip, size: int = 128) -> Job:
    return Job(shared / "programs/mesh.cc", size, chip, sponza(shared))


def other_programs(shared: Path, chip: Chip) -> list[Job]:
    return [Job(PROGRAMS / "gather.cc", 192, chip, sponza(shared)),
            Job(PROGRAMS / "diffuse.cc", 96, chip), Job(PROGRAMS / "layers.cc", 96, chip)]


def suites(shared: Path) -> dict[str, list[Case]]:
    four, twenty = chip_of(4), chip_of(20)
    shapes = {"one icache bank": replace(four, icaches=1, icache_banks=1),
              "one multiplier": replace(four, fpmuls=1),
              "rich": replace(four, icaches=32, icache_banks=1, fpmuls=32, fpadds=32)}
    return {
        "headline": [Case(job(shared, chip_of(tms)))
                     for job in (spheres, mesh) for tms in (1, 4, 20, 80)],
        "programs": [Case(job) for chip in (four, twenty) for job in other_programs(shared, chip)],
        "untuned": [Case(Job(PROGRAMS / name, size, chip), host_threads)
                    for name, size in (("escape.cc", 320), ("blur.cc", 256), ("sort.cc", 144))
                    for chip, host_threads in ((four, 1), (twenty, 1), (twenty, 2))],
        "chips": [*(Case(spheres(shared, chip))
                    for chip in (chip_of(256), chip_of(4, 1), chip_of(4, 8), chip_of(4, 64))),
                  *(Case(spheres(shared, chip), remark=name) for name, chip in shapes.items())],
        "two-threads": [Case(job, 2) for job in (
            *(spheres(shared, chip_of(tms)) for tms in (4, 20, 80, 256)), mesh(shared, twenty),
            *other_programs(shared, twenty))],
    }
