"""Runs the labs' commands, and checks the worked answers against what they give."""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

from tests.labs import machine_labs, program_labs
from tests.labs.answers import Answers
from tests.labs.session import Session
from tests.peers.process import CommandError, run
from tests.validation.markdown import filled

ROOT = Path(__file__).resolve().parents[2]
PAGES = ROOT / "docs/labs"
LABS = machine_labs.LABS | program_labs.LABS
PAGES_CLANG = 14
SKIPPED = 77  # as CTest is told


def is_the_pages_clang() -> bool:
    return run(["clang", "-dumpversion"]).output.startswith(f"{PAGES_CLANG}.")


def faults(page: Path, answers: Answers) -> list[str]:
    words = " ".join(page.read_text(encoding="utf-8").split())
    return [f"{page}: {'no longer true' if claim in words else 'does not say'}: {claim}"
            for claim, holds in answers.claims.items() if not (holds and claim in words)]


def run_lab(name: str, folder: Path, write: bool) -> list[str]:
    page = PAGES / f"{name}.md"
    session = Session(PAGES / "README.md", page, folder)
    answers = LABS[name](session)
    text = filled(page, answers.tables)
    if write:
        from tests.labs.plots import draw
        page.write_text(text, encoding="utf-8")
        draw(answers, PAGES / f"figures/{name}.svg")
        for picture in answers.pictures:
            shutil.copy(session.folder / picture, PAGES / "figures")
    return faults(page, answers)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m tests.labs", description=__doc__)
    parser.add_argument("--write", action="store_true", help="rewrite the tables and figures")
    parser.add_argument("--build", type=Path, default=ROOT / "build",
                        help="the folder of the traxlab command (build)")
    parser.add_argument("--lab", action="append", choices=LABS, help="only this one")
    arguments = parser.parse_args()
    if not (arguments.build / "traxlab").is_file():
        parser.error(f"there is no traxlab in {arguments.build}")
    os.environ["PATH"] = f"{arguments.build.resolve()}{os.pathsep}{os.environ['PATH']}"

    found = []
    for name in arguments.lab or LABS:
        print(name, flush=True)
        with tempfile.TemporaryDirectory(prefix="traxlab labs ") as folder:
            found += run_lab(name, Path(folder), arguments.write)
    for fault in found:
        print(fault, file=sys.stderr)
    if found and not is_the_pages_clang():
        print(f"Every command ran. The answers are for clang {PAGES_CLANG}, and this is another.")
        return SKIPPED
    return int(bool(found))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (CommandError, OSError, ValueError) as error:
        sys.exit(str(error))
