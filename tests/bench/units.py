"""Runs the study of ray-tracing units, and measures how fast they are simulated.

    python3 -m tests.bench.units build/traxlab --write

It needs Sponza and the bunny from ../shared. It exits with 1 if the options give different
pictures, or if the traversal unit is simulated at under 100,000 Sponza rays a second.
"""

import argparse
import csv
import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from tests.peers.process import Argument, CommandError, run
from tests.peers.traxlab import Record, Traxlab
from tests.validation.markdown import filled, table

ROOT = Path(__file__).resolve().parents[2]
STUDY = ROOT / "examples/studies/units.yaml"
WAYS = {"default": "software", "rt-pipelines": "pipelines", "rt": "traversal"}
LAYOUTS = {"no": "binary", "yes": "wide"}
LEAST_RAYS_A_SECOND = 100_000

Point = tuple[dict[str, str], Record]


def scene(name: str) -> Path:
    return ROOT.parent / f"shared/data/scenes/{name}/{name}.obj"


def sweep(traxlab: Path, out: Path, model: str, more: Sequence[Argument] = ()) -> Iterator[Point]:
    """Each row of the results, with its record."""
    run([traxlab, "sweep", STUDY, "--scene", scene(model), "--images", "--out", out, *more])
    pictures: dict[str, bytes] = {}
    with (out / "results.csv").open(encoding="utf-8") as results:
        for row in csv.DictReader(results):
            record = out / row["record"]
            picture = record.with_suffix(".png").read_bytes()
            if pictures.setdefault(row["param.rays"], picture) != picture:
                raise CommandError(f"{record}: the picture is not that of the other options")
            yield row, json.loads(record.read_text(encoding="utf-8"))


def figures(record: Record) -> list[str]:
    span = record.get("measured", record)
    dram_bytes = (span["dram"]["reads"] + span["dram"]["writes"]) * record["machine"]["line_size"]
    rays = span["counters"]["rays"]
    return [f"{record['area_mm2']['total']:.1f}", f"{span['rays_per_second'] / 1e6:.0f}",
            f"{span['rays_per_second_per_mm2'] / 1e6:.2f}", f"{span['rays_per_joule'] / 1e6:.2f}",
            f"{dram_bytes / rays:.0f}", f"{span['l1']['loads'] / rays:.0f}"]


FIGURES = ["mm²", "M rays/s", "M rays/s/mm²", "M rays/J", "DRAM bytes a ray", "L1 loads a ray"]


def options_table(points: Iterator[Point]) -> str:
    return table(["Rays", "Way", "BVH", *FIGURES],
                 ([row["param.rays"], WAYS[row["config"]], LAYOUTS[row["wide-bvh"]],
                   *figures(record)] for row, record in points))


def balance_table(points: Iterator[Point]) -> str:
    def cells(row: dict[str, str], record: Record) -> list[str]:
        busy = [f"{record['measured']['units'][unit]['utilization']:.0%}"
                for unit in ("traversal", "raybox")]
        return [LAYOUTS[row["wide-bvh"]], row["tm.l1.banks"], row["tm.units.raybox.count"],
                *figures(record)[:4], *busy]

    return table(["BVH", "L1 banks", "`raybox`", *FIGURES[:4], "Reading", "Boxes busy"],
                 (cells(*point) for point in points))


def study_tables(traxlab: Path, folder: Path) -> dict[str, str]:
    tables = {name: options_table(sweep(traxlab, folder / name, name))
              for name in ("sponza", "bunny")}
    axes = ["param.rays=diffuse", "config=rt", "tm.l1.banks=8,16", "tm.units.raybox.count=1,2,4"]
    tables["balance"] = balance_table(sweep(traxlab, folder / "balance", "sponza",
                                            [word for axis in axes for word in ("--vary", axis)]))
    return tables


def rays_a_host_second(traxlab: Traxlab, more: Sequence[Argument]) -> float:
    records = (traxlab.record(["pathtracer", "--scene", scene("sponza"), "--size", 256, "--jobs", 1,
                               "--config", "rt", "--param", "intersect=traversal", *more])[0]
               for _ in range(3))
    return max(float(each["counters"]["rays"] / each["host"]["simulate_seconds"])
               for each in records)


def shown(speed: float) -> str:
    text = f"{round(speed, -3):,.0f}"
    return text if speed >= LEAST_RAYS_A_SECOND else f"**{text}**"


def speed_table(traxlab: Traxlab) -> tuple[str, bool]:
    """With whether the target is met."""
    cases: list[list[Argument]] = [[], ["--wide-bvh"], ["--wide-bvh", "--set", "tms_per_l2=20"]]
    speeds = [rays_a_host_second(traxlab, case) for case in cases]
    rows = ([f"`{' '.join(map(str, case))}`" if case else "none", shown(speed)]
            for case, speed in zip(cases, speeds))
    is_fast = min(speeds) >= LEAST_RAYS_A_SECOND
    return table(["More options", "Rays in a host second"], rows), is_fast


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("traxlab", type=Path, help="an optimised build of the command")
    parser.add_argument("--only", choices=["study", "speed"])
    parser.add_argument("--write", action="store_true", help="rewrite the tables in docs")
    arguments = parser.parse_args()
    pages: dict[str, dict[str, str]] = {}
    is_fast = True
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.only != "speed":
            pages["units-study.md"] = study_tables(arguments.traxlab.resolve(), Path(scratch))
        if arguments.only != "study":
            speeds, is_fast = speed_table(Traxlab(arguments.traxlab, Path(scratch)))
            pages["units.md"] = {"speed": speeds}
    for name, tables in pages.items():
        print(*tables.values(), sep="\n\n", end="\n\n")
        if arguments.write:
            page = ROOT / "docs" / name
            page.write_text(filled(page, tables), encoding="utf-8")
    return 0 if is_fast else 1


if __name__ == "__main__":
    sys.exit(main())
