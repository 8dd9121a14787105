"""A student's sitting: a page's commands, run in an empty folder, and what they left there."""

import csv
import json
from pathlib import Path

from tests.docs.pages import Page
from tests.docs.sitting import SHELL
from tests.peers.process import run
from tests.peers.traxlab import Record


class Point:
    """A row of a sweep's results.csv."""

    def __init__(self, cells: dict[str, str]) -> None:
        self.cells = cells

    def __getitem__(self, column: str) -> float:
        return float(self.cells[column] or 0)

    def percent(self, column: str) -> float:
        """Of all thread-cycles."""
        return 100 * self[column] / (self["cycles"] * self["threads"])


class Sweep:
    def __init__(self, folder: Path) -> None:
        with open(folder / "results.csv", encoding="utf-8", newline="") as file:
            rows = csv.DictReader(file)
            self.points = [Point(cells) for cells in rows]
        columns = list(self.points[0].cells)
        self._keys = columns[:columns.index("status")]

    def values(self, axis: int) -> list[str]:
        """Of the `--vary` at that place in the command."""
        return list(dict.fromkeys(point.cells[self._keys[axis]] for point in self.points))

    def at(self, *values: object) -> Point:
        """Takes a value for each `--vary`."""
        wanted = [str(value) for value in values]
        for point in self.points:
            if [point.cells[key] for key in self._keys] == wanted:
                return point
        raise ValueError(f"the sweep has no point {wanted} of {self._keys}")


class Session:
    def __init__(self, set_up: Path, lab: Path, folder: Path) -> None:
        """Runs every `sh` block of the lab, in the folder where the set-up's end."""
        (block,) = (block for block in Page(set_up).shell_blocks() if block.how == "run")
        self.folder = Path(run([*SHELL, block.text + "pwd"], folder).output.splitlines()[-1])
        self._outputs = {block.text: run([*SHELL, block.text], self.folder).output
                         for block in Page(lab).shell_blocks()}

    def record(self, name: str) -> Record:
        record: Record = json.loads((self.folder / name).read_text(encoding="utf-8"))
        return record

    def sweep(self, name: str) -> Sweep:
        return Sweep(self.folder / name)

    def printed(self, command: str, *headings: str, lines: int | None = None) -> str:
        """The paragraphs with those beginnings, from the one block that has `command` in it."""
        (output,) = (text for block, text in self._outputs.items() if command in block)
        paragraphs = []
        for heading in headings:
            found = [text for text in output.split("\n\n") if text.lstrip().startswith(heading)]
            if not found:
                raise ValueError(f"`{command}` printed no '{heading}':\n{output}")
            paragraphs.append("\n".join(found[0].splitlines()[:lines]))
        return "```text\n" + "\n\n".join(paragraphs) + "\n```"
