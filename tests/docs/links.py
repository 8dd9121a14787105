"""Relative links and their anchors."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from tests.docs.pages import Page


@functools.cache
def anchors_of(path: Path) -> set[str]:
    return Page(path).anchors()


def targets(page: Page) -> Iterator[tuple[int, str, Path, str]]:
    """Each link's line, text, file and anchor."""
    for line, link in page.links():
        if not re.match(r"[a-z]+:", link):
            name, _, anchor = unquote(link).partition("#")
            yield line, link, (page.path.parent / name if name else page.path).resolve(), anchor


def broken_links(page: Page) -> Iterator[str]:
    for line, link, file, anchor in targets(page):
        if not file.exists():
            yield f"{page.path}:{line}: {link}: no such file"
        elif anchor and not (file.suffix == ".md" and anchor in anchors_of(file)):
            yield f"{page.path}:{line}: {link}: no such heading"


def unlinked(folder: Path, pages: list[Page]) -> Iterator[str]:
    """The pages and pictures under `folder` that no other page leads to."""
    linked = {file for page in pages for _, _, file, _ in targets(page) if file != page.path}
    for file in sorted(folder.rglob("*")):
        if file.suffix in {".md", ".png", ".jpg", ".svg"} and file not in linked:
            yield f"{file}: no page links to it"
