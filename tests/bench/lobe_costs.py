"""What each elemental distribution function costs on TRaX.

    python3 -m tests.bench.lobe_costs build/traxlab [ROW...]

The measured BSDF and EDF are looked for under $TRAXLAB_MDL_CORPUS.
"""

import argparse
import json
import os
import shutil
import tempfile
from pathlib import Path

from tests.peers.process import Argument, run
from tests.validation.markdown import table

ROOT = Path(__file__).resolve().parents[2]
CALLS = 1000
SURFACE, EMISSION = "surface.scattering", "surface.emission.emission"
SINGLE = ["--fold", "multiscatter"]
GLASS = ["--arg", "mode=df::scatter_reflect_transmit"]

# A row's name, its material in alone.mdl, the path, and further options.
Case = tuple[str, str, str, list[str]]
CASES: list[Case] = [
    ("Lambert", "diffuse", SURFACE, [*SINGLE, "--fold", "roughness"]),
    ("Oren-Nayar", "diffuse", SURFACE, ["--arg", "roughness=0.5"]),
    ("Dusty", "dusty", SURFACE, []),
    ("Diffuse transmission", "translucent", SURFACE, []),
    ("Mirror", "specular", SURFACE, []),
    ("Smooth glass", "specular", SURFACE, GLASS),
    ("Simple glossy", "phong", SURFACE, SINGLE),
    ("GGX, Smith", "ggx_smith", SURFACE, SINGLE),
    ("GGX, Smith, as glass", "ggx_smith", SURFACE, [*SINGLE, *GLASS]),
    ("GGX, Smith, multiscatter", "ggx_smith", SURFACE, ["--arg", "multiscatter=color(1.0)"]),
    ("GGX, v-cavities", "ggx_vcavities", SURFACE, SINGLE),
    ("Beckmann, Smith", "beckmann_smith", SURFACE, SINGLE),
    ("Beckmann, v-cavities", "beckmann_vcavities", SURFACE, SINGLE),
    ("Ward", "ward", SURFACE, SINGLE),
    ("Backscattering", "backscattering", SURFACE, SINGLE),
    ("Sheen", "sheen", SURFACE, SINGLE),
    ("Microflake sheen", "microflake", SURFACE, SINGLE),
    ("Hair", "fibre", "hair", []),
    ("Diffuse EDF", "glow", EMISSION, []),
    ("Spot", "spot", EMISSION, ["--arg", "exponent=4.0"]),
    ("Anisotropic VDF", "haze", "volume.scattering", []),
    ("Fog", "fog", "volume.scattering", []),
]


def measured_cases(scratch: Path) -> list[Case]:
    corpus = os.environ.get("TRAXLAB_MDL_CORPUS")
    if not corpus:
        print("Measured data is left out: TRAXLAB_MDL_CORPUS is not set\n")
        return []
    folder = Path(corpus) / "sdk/examples/mdl/nvidia/sdk_examples/resources"
    paint = shutil.copy(folder / "carpaint_blue.mbsdf", scratch)
    lamp = shutil.copy(folder / "example_modules.ies", scratch)
    return [("Measured BSDF", "measured", SURFACE, ["--arg", f'file=bsdf_measurement("{paint}")']),
            ("Measured EDF", "luminaire", EMISSION, ["--arg", f'file=light_profile("{lamp}")'])]


def costs(binary: Path, scratch: Path, case: Case) -> list[str]:
    name, material, path, options = case

    def traxlab(*arguments: Argument) -> None:
        run([binary, *arguments], scratch)

    def instructions(calls: int) -> int:
        traxlab("run", ROOT / "tests/bench/materials/lobe_calls.cc", "lobe.cc", "-D",
                f"CALLS={CALLS}", *(["-D", "EMITS"] if path == EMISSION else []),
                "--param", f"calls={calls}", "--data", "resources=resources",
                "--data", "arguments=arguments", "--set", "tm.threads=1", "--json", "r.json")
        return int(json.loads((scratch / "r.json").read_text())["instructions"])

    traxlab("material", "compile", f"{ROOT}/tests/compiler/lobes/alone.mdl::{material}", *options,
            "--class", "--fold-switches", "--path", f"lobe={path}", "-o", "lobe.cc",
            "--resources", "resources", "--arguments", "arguments")
    loop = instructions(0)
    return [name, *(f"{(instructions(calls) - loop) / CALLS:,.0f}" for calls in (1, 2))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traxlab", type=Path)
    parser.add_argument("rows", nargs="*")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rows = [costs(options.traxlab.resolve(), Path(folder), case)
                for case in CASES + measured_cases(Path(folder))
                if not options.rows or case[0] in options.rows]
    print(table(["Lobe", "evaluate", "sample"], rows))


if __name__ == "__main__":
    main()
