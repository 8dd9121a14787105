"""The commands of a block, and which of them can be run."""

import enum
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tests.docs.pages import Block, PageError


class Kind(enum.Enum):
    RUN = "run"
    SERVER = "started and stopped"
    LONG = "left to --long"
    NEVER = "only read"


# The first that matches a command decides. Any other command is run.
TREATMENTS = [
    # These change the computer, or need a network.
    (Kind.NEVER, r"(scripts/|\.ci/|(sudo|apt|apt-get|docker|podman|wsl|npm|git clone) )"),
    (Kind.NEVER, r"cmake --install|.* --slurm"),
    # These would start this test again, or configure the build that it belongs to.
    (Kind.NEVER, r"ctest |python3 -m tests\.docs|(cmake|cpack|ninja)\b.* build(/| |$)"),
    # Builds, benchmarks and test programs take minutes.
    (Kind.LONG, r"(cmake|cpack|ninja) |python3 -m tests\.|build(/tests/|-)"),
    (Kind.SERVER, r"traxlab (studio|.* --gdb)( |$)"),
]
ASSIGNMENTS = re.compile(r"^(\w+=\S* +)+")
IN_SOURCE = re.compile(
    r"(^|[\s=])(build[/-]|(scripts|tests|workloads|examples|compiler|docs)[/.])", re.MULTILINE)
STARTS_A_COMMAND = re.compile(
    r" *(\$ )?((build/)?traxlab |python3 -m |cmake -|scripts/\w|build/tests/)")


@dataclass(frozen=True)
class Command:
    line: int
    text: str
    kind: Kind


def kind_of(text: str, block: Block) -> Kind:
    plain = ASSIGNMENTS.sub("", " ".join(text.replace("\\\n", " ").split()))
    kind = next((kind for kind, pattern in TREATMENTS if re.match(pattern, plain)), Kind.RUN)
    if block.how == "skip":
        return Kind.NEVER
    return Kind.LONG if block.how == "long" and kind == Kind.RUN else kind


def is_whole(text: str) -> bool:
    parsed = subprocess.run(["bash", "-n"], input=text, text=True, capture_output=True)
    return parsed.returncode == 0 and not parsed.stderr and not text.endswith("\\\n")


def commands_of(block: Block, page: Path) -> Iterator[Command]:
    """A command has as many lines as bash needs to parse it."""
    text, first = "", block.line
    for number, line in enumerate(block.text.splitlines(keepends=True), block.line):
        if not text:
            first = number
            if not line.strip() or line.startswith("#"):
                continue
        text += line
        if is_whole(text):
            yield Command(first, text, kind_of(text, block))
            text = ""
    if text:
        raise PageError(page, first, "bash cannot parse this command")
