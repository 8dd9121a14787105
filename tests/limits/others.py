"""What docs/limits.md says outside its tables."""

import struct
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tests.bench import large_inputs as make
from tests.limits.materials import texture_user
from tests.limits.probe import Probe, option
from tests.peers.process import run

LONGEST_LINE = 65_536


def png_that_claims(side: int) -> Probe:
    def write(folder: Path, _: int) -> str:
        file = folder / make.png(folder, 1)
        data = file.read_bytes()
        file.write_bytes(data[:16] + struct.pack(">2I", side, side) + data[24:])
        return texture_user(folder, file.name)
    return write


def damaged_textures(folder: Path, _: int) -> str:
    """Several are decoded at once, and the fault to report is the first."""
    names = [make.png(folder, 512**2), *(make.write(folder, f"{i}.png", "text") for i in range(6))]
    return texture_user(folder, *names)


REFUSALS: list[tuple[Probe, str]] = [
    (option("machines /dev/zero"), "/dev/zero: cannot read: it is a device"),
    (option("run spheres --load-memory /dev/urandom"), "it is a device"),
    (option("run pathtracer --view-file ."), "Is a directory"),
    (png_that_claims(16_000), "bytes cannot hold 16000 x 16000 pixels"),
    (png_that_claims(60_000), "up to 1 GiB, and this is 60000 x 60000"),
    (damaged_textures, "/0.png: "),
    (option("run spheres --size 11586"), "and the machine's memory is 2GiB"),
    (option("run spheres --size 11585"), "too little memory"),
]


def stream_faults(traxlab: Path) -> Iterator[str]:
    endless = run(["sh", "-c", 'yes | "$0" machines /dev/stdin', traxlab], status=2).output
    if "/dev/stdin: a machine, study, graph or bindings file has at most" not in endless:
        yield f"a pipe with no end: {endless}"
    with tempfile.TemporaryDirectory() as name:
        body = f"if (atomicinc(0) == 0) for (int i = 0; i < {LONGEST_LINE + 5}; ++i) putchar('x');"
        program = make.program(Path(name), body, "#include <stdio.h>\n")
        for where in (list[str](), ["--native"]):
            output = run([traxlab, "run", program, "--quiet", *where], Path(name)).output
            if (lengths := [line.count("x") for line in output.splitlines()]) != [LONGEST_LINE, 5]:
                yield f"a long line is broken into {lengths} {where}"
