"""Runs SimTRaX, and reads its report."""

import re
import sys
import tempfile
from pathlib import Path

from tests.peers.job import Job, Result
from tests.peers.process import CommandError, run

SHARE_PATTERNS = {
    "issued": r"Issue Rate: ([\d.]+)%",
    "icache_conflict": r"iCache conflicts: \d+ \(([\d.]+)%",
    "resource_conflict": r"of resource conflicts: \d+ \(([\d.]+)%",
    "data_dependence": r"of data dependence: \d+ \(([\d.]+)%",
    "branch": r"NOP/other: \d+ \(([\d.]+)%",
    "halted": r"halted: \d+ \(([\d.]+)%",
}


def _find(pattern: str, report: str) -> str:
    match = re.search(pattern, report, re.DOTALL)
    if match is None:
        raise CommandError(f"SimTRaX's report has no match for {pattern}:\n{report[-2000:]}")
    return match[1]


class Simtrax:
    def __init__(self, binary: Path, shared: Path, scratch: Path) -> None:
        """`binary` lies in the sim folder of its checkout, where it finds its tables."""
        self._binary = binary.resolve()
        self._converter = shared.resolve() / "peer/simtrax_asm.py"
        self._scratch = scratch.resolve()
        self._assembly: dict[Path, Path] = {}

    def compile(self, program: Path) -> Path:
        """Converts a program once; `run` is timed without it."""
        if program not in self._assembly:
            assembly = self._scratch / f"{len(self._assembly)}-{program.stem}.s"
            run([sys.executable, self._converter, "-o", assembly, program])
            self._assembly[program] = assembly
        return self._assembly[program]

    def run(self, job: Job, host_threads: int = 1) -> Result:
        chip = job.chip
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        (folder / "chip.config").write_text(chip.config_text())
        process = run([
            self._binary, "--load-assembly", self.compile(job.program), *job.flags(),
            *([] if job.scene else ["--no-scene"]), "--config-file", folder / "chip.config",
            "--num-l2s", chip.l2s, "--num-TMs", chip.tms_per_l2, "--num-thread-procs", chip.threads,
            "--num-icaches", chip.icaches, "--num-icache-banks", chip.icache_banks,
            "--simulation-threads", host_threads, "--output-prefix", folder / "out",
        ], self._binary.parent)

        report = process.output
        # Its OBJ reader leaves the path of the MTL file unterminated, so that stray bytes now and
        # then spoil it. It goes on without the materials.
        if "Failed to open mtl file" in report:
            raise CommandError("SimTRaX did not find the scene's MTL file, which happens to it by "
                               "chance; run this again")
        mix = {name: int(count) for name, count in re.findall(
            r"(\w+)\s+(\d+)\s+\(", _find(r"Instruction Mix:[^\n]*(.*?)Issue statistics", report))}
        accesses, stores, hits = (int(_find(rf"L1 {name}:\s+(\d+)", report))
                                  for name in ("accesses", "stores", "hits"))
        return Result(
            cycles=int(_find(r"Total clock cycles:\s+(\d+)", report)),
            threads=chip.l2s * chip.tms_per_l2 * chip.threads,
            instructions=sum(mix.values()) - mix.get("nop", 0),
            shares={name: float(_find(pattern, report)) / 100
                    for name, pattern in SHARE_PATTERNS.items()},
            instruction_mix=mix,
            l1_hit_rate=hits / max(1, accesses - stores),
            area_mm2=float(_find(r"Chip area.*?Total:\s+([\d.]+)", report)),
            image=folder / "out.ppm",
            process=process)
