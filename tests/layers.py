"""Checks that the includes between the project's folders point one way.

    python3 -m tests.layers

A folder here is one of the parts below, or a folder directly in one.
"""

import graphlib
import re
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Each part, and the other parts that it may include.
PARTS = {
    "support": set[str](),
    "isa": {"support"},
    "sim": {"support", "isa"},
    "compiler": {"support", "isa"},
    "workloads": {"support", "isa", "compiler"},
    "app": {"support", "isa", "compiler", "workloads", "sim"},
}
# For two folders, one place where the first includes the other.
Includes = dict[str, dict[str, str]]


def folder_of(file: Path) -> str:
    return "/".join(file.parent.parts[:2])


def find_includes() -> Includes:
    includes: Includes = defaultdict(dict)
    for path in sorted(path for part in PARTS for path in (ROOT / part).rglob("*")):
        if path.suffix not in (".cc", ".hpp", ".h"):
            continue
        file = path.relative_to(ROOT)
        for name in re.findall(r'^#include "(.*)"', path.read_text(encoding="utf-8"), re.MULTILINE):
            if (ROOT / name).exists() and folder_of(Path(name)) != folder_of(file):
                includes[folder_of(file)][folder_of(Path(name))] = f"{file} includes {name}"
    return includes


def find_problems(includes: Includes) -> list[str]:
    problems = []
    for folder, others in includes.items():
        part = folder.split("/")[0]
        problems += [f"{part} may not know of {other}: {place}" for other, place in others.items()
                     if other.split("/")[0] not in PARTS[part] | {part}]
    try:
        graphlib.TopologicalSorter(includes).prepare()
    except graphlib.CycleError as error:
        cycle = error.args[1]
        problems.append("a cycle: " + "; ".join(includes[a][b] for b, a in zip(cycle, cycle[1:])))
    return problems


if __name__ == "__main__":
    found = find_problems(find_includes())
    print("\n".join(found) or "the includes point one way")
    sys.exit(1 if found else 0)
