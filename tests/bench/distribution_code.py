"""What generated BSDFs cost on the chip, and how their code grows with the number of layers.

    python3 -m tests.bench.distribution_code build/traxlab

OmniPBR and the glTF material are looked for under $TRAXLAB_MDL_CORPUS. The exit status is 1 if
code grows faster than linearly.
"""

import argparse
import json
import os
import struct
import sys
import tempfile
from pathlib import Path

from tests.peers.process import Argument, run
from tests.validation.markdown import table

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "workloads/examples/materials"
DRIVER = ROOT / "tests/bench/materials/scatter_driver.cc"
SIDE = 48
DEPTHS = (4, 16, 64, 256)
MOST_GROWTH = 1.25  # of the bytes that a layer adds, from one step in depth to the next

# A row's name, its material, and the folder of the corpus to look in.
PRODUCTION = [
    ("OmniPBR", "::OmniPBR", "gatling/src/gi/mdl"),
    ("glTF", "::nvidia::sdk_examples::gltf_support::gltf_material", "sdk/examples/mdl"),
]

# Each makes a BSDF of the one before, {0}, and a number, {1}.
CHAINS = {
    "A GGX coat on each": "fresnel_layer(1.5, w, microfacet_ggx_smith_bsdf({1}), {0})",
    "Each used twice": "custom_curve_layer({1}, 1, 5, w, tint(color(0.9), {0}), {0})",
}


def code_bytes(elf: bytes) -> int:
    """The size of the executable sections of a 32-bit ELF file."""
    first, size, count = struct.unpack_from("<I10xHH", elf, 32)
    sections = (struct.unpack_from("<8xI8xI", elf, first + i * size) for i in range(count))
    return sum(length for flags, length in sections if flags & 4)


class DistributionBench:
    def __init__(self, binary: Path, scratch: Path) -> None:
        self._binary = binary.resolve()
        self._scratch = scratch
        os.environ["TRAXLAB_CACHE"] = str(scratch / "cache")

    def _compile(self, output: str, *material: Argument) -> float:
        """Returns the CPU seconds."""
        return run([self._binary, "material", "compile", *material, "-o", output,
                    "--path", "bsdf=surface.scattering", "--text-results", 16,
                    "--resources", "resources", "--arguments", "arguments"],
                   self._scratch).cpu_seconds

    def _object(self, *material: Argument) -> tuple[int, float]:
        seconds = self._compile("code.o", *material)
        return code_bytes((self._scratch / "code.o").read_bytes()), seconds

    def _cycles(self, function: int) -> float:
        run([self._binary, "run", DRIVER, "code.s", "--param", f"function={function}",
             "--data", "resources=resources", "--data", "arguments=arguments",
             "--width", SIDE, "--height", SIDE, "--json", "r.json"], self._scratch)
        record = json.loads((self._scratch / "r.json").read_text())
        return float(record["cycles"] * record["threads"] / SIDE**2)

    def cost(self, name: str, *material: Argument) -> list[str]:
        size, seconds = self._object(*material)
        self._compile("code.s", *material)
        loop, init, *others = (self._cycles(function) for function in range(5))
        cycles = [init - loop, *(total - init for total in others)]
        return [name, *(f"{each:,.0f}" for each in cycles), f"{size:,}", f"{seconds:.2f}"]

    def costs(self) -> list[list[str]]:
        files = [EXAMPLES / "glossy.mdl", EXAMPLES / "layered.mdl"]
        rows = [self.cost(f"{file.name}, as a class", file, "--class") for file in files]
        corpus = os.environ.get("TRAXLAB_MDL_CORPUS")
        if not corpus:
            print("OmniPBR and glTF are left out: TRAXLAB_MDL_CORPUS is not set\n")
            return rows
        for name, module, folder in PRODUCTION:
            material: list[Argument] = [module, "--mdl-path", Path(corpus).resolve() / folder]
            rows.append(self.cost(f"{name}, as an instance", *material))
            rows.append(self.cost(f"{name}, as a class", *material, "--class"))
        return rows

    def chain(self, step: str, depth: int) -> tuple[int, float]:
        lets = "".join(f"bsdf b{i + 1} = {step.format(f'b{i}', 0.3 + i * 1e-3)};\n"
                       for i in range(depth))
        (self._scratch / "chain.mdl").write_text(
            "mdl 1.8; using ::df import *;\nexport material chain(float w = 0.1) = let {\n"
            f"bsdf b0 = diffuse_reflection_bsdf();\n{lets}"
            f"}} in material(surface: material_surface(b{depth}));\n")
        return self._object("chain.mdl", "--class")


def is_linear(sizes: list[int]) -> bool:
    slopes = [(sizes[i + 1] - sizes[i]) / (DEPTHS[i + 1] - DEPTHS[i])
              for i in range(len(sizes) - 1)]
    return all(later <= MOST_GROWTH * earlier for earlier, later in zip(slopes, slopes[1:]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traxlab", type=Path)
    binary = parser.parse_args().traxlab
    with tempfile.TemporaryDirectory() as scratch:
        bench = DistributionBench(binary, Path(scratch))
        header = ["Material", "init", "evaluate", "sample", "pdf", "Code, bytes", "Compiling, s"]
        print(table(header, bench.costs()), end="\n\n", flush=True)
        chains = {name: [bench.chain(step, depth) for depth in DEPTHS]
                  for name, step in CHAINS.items()}
    print(table(["Layers", *map(str, DEPTHS)],
                [[name, *(f"{size:,} B, {seconds:.1f} s" for size, seconds in points)]
                 for name, points in chains.items()]), end="\n\n")
    missed = [name for name, points in chains.items()
              if not is_linear([size for size, _ in points])]
    print(f"Faster than linear: {', '.join(missed)}" if missed else "Code grows linearly.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
