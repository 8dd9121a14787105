"""Everything that is checked of one page."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tests.docs.commands import STARTS_A_COMMAND, Kind, commands_of
from tests.docs.links import broken_links
from tests.docs.pages import SHELLS, Page, PageError
from tests.docs.reading import faults_of
from tests.docs.sitting import Sitting


@dataclass
class Checker:
    folder: Path
    build: Path
    is_long: bool = False
    counts: Counter[Kind] = field(default_factory=Counter)

    def faults(self, page: Page, runs: bool = True) -> Iterator[str]:
        yield from broken_links(page)
        try:
            yield from self._read(page)
            if runs:
                self._run(page)
        except PageError as error:
            yield str(error)

    def _read(self, page: Page) -> Iterator[str]:
        for line, text in page.other_lines():
            if STARTS_A_COMMAND.match(text):
                yield f"{page.path}:{line}: a command belongs in an sh block, where it is run"
        shown = [(line, text) for line, text in page.spans() if STARTS_A_COMMAND.match(text)]
        shown += [(command.line, command.text) for block in page.shell_blocks()
                  for command in commands_of(block, page.path) if command.kind != Kind.RUN]
        for line, text in shown:
            yield from (f"{page.path}:{line}: {fault}" for fault in faults_of(text))

    def _run(self, page: Page) -> None:
        sitting = Sitting(page, self.folder, self.build, self.is_long)
        left_out = {Kind.NEVER} if self.is_long else {Kind.NEVER, Kind.LONG}
        for block in page.blocks:
            if block.how == "save":
                sitting.save(block)
            elif block.language in SHELLS:
                commands = list(commands_of(block, page.path))
                self.counts.update(command.kind for command in commands)
                sitting.run(block, [each for each in commands if each.kind not in left_out])
