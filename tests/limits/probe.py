"""A probe writes an input that is past a limit into a folder, and gives the command that reads it.
Each is filed under the start of its row in docs/limits.md."""

from collections.abc import Callable
from pathlib import Path

Probe = Callable[[Path, int], str]

PROBES: dict[str, Probe] = {}
LONG: set[str] = set()  # those that take seconds, or over a gibibyte


def probe(row: str, is_long: bool = False) -> Callable[[Probe], Probe]:
    def add(function: Probe) -> Probe:
        PROBES[row] = function
        if is_long:
            LONG.add(row)
        return function
    return add


def option(command: str) -> Probe:
    """The number after the limit takes the place of {}."""
    return lambda _, limit: command.format(limit + 1)


def text_file(command: str, name: str, text: Callable[[int], str]) -> Probe:
    """`text` is given the number after the limit, and the file's name takes the place of {}."""
    def write(folder: Path, limit: int) -> str:
        (folder / name).write_text(text(limit + 1))
        return command.format(name)
    return write
