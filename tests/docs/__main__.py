"""Runs the commands that the README and the manual show, and follows their links."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from tests.docs.check import Checker
from tests.docs.links import unlinked
from tests.docs.pages import Page, PageError
from tests.docs.reading import ROOT
from tests.docs.sitting import prepare_environment

# Their commands are run by tests.labs, which also checks the answers.
LABS = ROOT / "docs/labs"


def all_pages() -> list[Path]:
    return sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m tests.docs", description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path, metavar="PAGE", help="by default, all")
    parser.add_argument("--build", type=Path, default=ROOT / "build",
                        help="the folder of the traxlab command (build)")
    parser.add_argument("--long", action="store_true",
                        help="run the benchmarks and builds too, and everything at full size")
    parser.add_argument("--read-only", action="store_true",
                        help="run nothing: check the links, and the options that are only shown")
    parser.add_argument("--keep", type=Path, metavar="DIR",
                        help="work there, and leave the last page's files")
    arguments = parser.parse_args()
    if not (arguments.build / "traxlab").is_file():
        parser.error(f"there is no traxlab in {arguments.build}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    build = arguments.build.resolve()
    prepare_environment(build)
    pages = [Page(path.resolve()) for path in arguments.pages or all_pages()]
    faults = [] if arguments.pages else list(unlinked(ROOT / "docs", pages))
    with tempfile.TemporaryDirectory(prefix="traxlab docs ") as scratch:
        checker = Checker((arguments.keep or Path(scratch)).resolve(), build, arguments.long)
        for page in pages:
            start = cpu_seconds()
            runs = not arguments.read_only and page.path.parent != LABS
            faults += checker.faults(page, runs)
            if runs:
                print(f"{cpu_seconds() - start:6.1f} s  {os.path.relpath(page.path)}", flush=True)
    print(f"{cpu_seconds():6.1f} s of CPU.",
          ", ".join(f"{count} {kind.value}" for kind, count in checker.counts.most_common()))
    for fault in faults:
        print(fault, file=sys.stderr)
    return int(bool(faults))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (PageError, OSError) as error:
        sys.exit(str(error))
