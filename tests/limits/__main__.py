"""Checks each row of docs/limits.md: an input past its figure is refused, with that figure.

    python3 -m tests.limits build/traxlab [--long] [WORD...]

Words choose the rows that have one.
"""

import argparse
import math
import re
import shlex
import sys
import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from tests.limits import files, materials, others, scenes
from tests.limits.probe import LONG, PROBES, Probe
from tests.peers.process import CommandError, run

__all__ = ["files", "materials", "scenes"]  # which fill PROBES

PAGE = Path(__file__).resolve().parents[2] / "docs/limits.md"
ROW = re.compile(r"^\| (.+) \| (\d[^|]*) \|$", re.MULTILINE)
UNITS = {"MiB": 2**20, "GiB": 2**30}
SECONDS = 30


def amount(figure: str) -> int:
    """Of "4,096", "16 MiB" or "8192 x 4096"."""
    words = figure.replace(",", "").replace(" x ", " ").split()
    return math.prod(UNITS.get(word) or int(float(word)) for word in words)


def states(message: str, figure: str) -> bool:
    spelling = re.escape(figure.replace(",", "")).replace(r"\ ", " ?")
    return re.search(rf"(?<![\d.]){spelling}(?!\d)", message.replace(",", "")) is not None


def refusal(traxlab: Path, probe: Probe, limit: int, gibibytes: int) -> str:
    """The message, less the numbers of lines and what it quotes of the input."""
    with tempfile.TemporaryDirectory() as folder:
        command = shlex.split(probe(Path(folder), limit))
        output = run(["prlimit", f"--as={gibibytes << 30}", f"--cpu={SECONDS}", traxlab, *command],
                     Path(folder), status=2).output
    return re.sub(r"(?m)^\s.*|:\d+(?=:)", "", output)


def faults(traxlab: Path, words: list[str], is_long: bool) -> Iterator[str]:
    rows = dict(ROW.findall(PAGE.read_text(encoding="utf-8")))
    for name in PROBES:
        if sum(what.startswith(name) for what in rows) != 1:
            yield f"{name}: there is no one row that starts so"
    for what, figure in rows.items():
        name = next((name for name in PROBES if what.startswith(name)), "")
        if not name:
            yield f"{what}: it has no probe"
        elif any(word in what for word in words) and (is_long or name not in LONG):
            try:
                message = refusal(traxlab, PROBES[name], amount(figure), 6 if name in LONG else 1)
                if not states(message, figure):
                    yield f"{what}: the page says {figure}, and the command: {message[-500:]}"
            except CommandError as error:
                yield f"{what}: {str(error)[-500:]}"


def other_faults(traxlab: Path) -> Iterator[str]:
    for probe, cause in others.REFUSALS:
        if cause not in (message := refusal(traxlab, probe, 0, 1)):
            yield f"expected '{cause}', and the command said: {message[-500:]}"
    yield from others.stream_faults(traxlab)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("traxlab", type=Path)
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument("--long", action="store_true", help="the slow ones too")
    options = parser.parse_intermixed_args()
    traxlab = options.traxlab.resolve()
    status = 0
    for fault in chain(faults(traxlab, options.words or [""], options.long),
                       [] if options.words else other_faults(traxlab)):
        print(fault, flush=True)
        status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
