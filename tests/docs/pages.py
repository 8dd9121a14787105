"""What a Markdown page shows: its blocks, code spans, links and headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FENCE = re.compile(
    r"^(?: *<!-- test: (?P<mark>[^\n]*?) -->\n\s*?)?^(?P<indent> *)(?P<fence>```+|~~~+)"
    r"(?P<language>[^\n]*)\n(?P<text>.*?)^(?P=indent)(?P=fence)$", re.DOTALL | re.MULTILINE)
MARK = re.compile(r"(add|save) (\S.*)|(long|skip): (\S.*)")
SPAN = re.compile(r"`([^`]+)`")
LINK = re.compile(
    r"\]\(([^)\s]+)[^)]*\)|(?:src|href)=\"([^\"]+)\"|^\[[^\]]+\]: (\S+)", re.MULTILINE)
HEADING = re.compile(r"^#+ (.*)$", re.MULTILINE)
SHELLS = {"sh", "bash", "shell", "console"}


class PageError(Exception):
    def __init__(self, path: Path, line: int, cause: str) -> None:
        super().__init__(f"{path}:{line}: {cause}")


@dataclass(frozen=True)
class Block:
    line: int  # of its text
    language: str
    text: str
    how: str  # run, or its mark's word
    detail: str  # the rest of the mark


def blanked(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0])


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._text = path.read_text(encoding="utf-8")
        self.blocks = [self._block(match) for match in FENCE.finditer(self._text)]
        self._prose = FENCE.sub(blanked, self._text)
        if stray := re.search(r"^ *(<!-- test|```)", self._prose, re.MULTILINE):
            raise PageError(path, self._line(stray.start()), "a mark or a fence with no block")

    def shell_blocks(self) -> list[Block]:
        return [block for block in self.blocks if block.language in SHELLS]

    def spans(self) -> Iterator[tuple[int, str]]:
        for match in SPAN.finditer(self._prose):
            yield self._line(match.start()), " ".join(match[1].replace("\\|", "|").split())

    def other_lines(self) -> Iterator[tuple[int, str]]:
        """Those of the other blocks, and those that are indented as code."""
        for block in self.blocks:
            if block.language not in SHELLS:
                yield from enumerate(block.text.splitlines(), block.line)
        for match in re.finditer(r"(?<=\n\n)(?: {4,}\S.*\n)+", self._prose):
            yield from enumerate(match[0].splitlines(), self._line(match.start()))

    def links(self) -> Iterator[tuple[int, str]]:
        for match in LINK.finditer(SPAN.sub(blanked, self._prose)):
            yield self._line(match.start()), match[1] or match[2] or match[3]

    def anchors(self) -> set[str]:
        """As GitHub makes them."""
        found: set[str] = set()
        for heading in HEADING.findall(self._prose):
            words = re.sub(r"\]\([^)]*\)", "", heading).strip().lower()
            anchor = plain = re.sub(r"[^\w\- ]", "", words).replace(" ", "-")
            repeats = 0
            while anchor in found:
                repeats += 1
                anchor = f"{plain}-{repeats}"
            found.add(anchor)
        return found

    def _line(self, offset: int) -> int:
        return self._text.count("\n", 0, offset) + 1

    def _block(self, match: re.Match[str]) -> Block:
        line = self._line(match.start("text"))
        how, detail = "run", ""
        if match["mark"] is not None:
            if not (mark := MARK.fullmatch(match["mark"])):
                raise PageError(self.path, line, "a mark is one of 'add OPTIONS', 'save FILE', "
                                "'long: REASON' and 'skip: REASON'")
            how, detail = mark[1] or mark[3], mark[2] or mark[4]
        text = re.sub(f"(?m)^{match['indent']}", "", match["text"])
        return Block(line, match["language"].strip(), text, how, detail)
