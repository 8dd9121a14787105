"""Probes of files' sizes, machines, programs, options and studies."""

from collections.abc import Callable
from pathlib import Path

from tests.bench import large_inputs as make
from tests.bench.mdl_check import lines
from tests.limits.materials import LAMBERT, MEASUREMENT, PROFILE, resource_user
from tests.limits.probe import PROBES, Probe, option, probe, text_file

ASKS_FOR_DATA = 'storei(trax_data("d").words, GetFrameBuffer(), 0);'


def large_file(name: str, command: str | Callable[[Path], str], start: bytes = b"") -> Probe:
    """It is one hole, so it takes no room on the disk."""
    def write(folder: Path, limit: int) -> str:
        with (folder / name).open("wb") as file:
            file.write(start)
            file.truncate(limit + 1)
        return command.format(name) if isinstance(command, str) else command(folder)
    return write


def program(before: Callable[[int], str], body: str = "") -> Probe:
    return lambda at, limit: f"run {make.program(at, body, before(limit + 1))}"


PROBES.update({
    "A model, an image": large_file("a.obj", "run pathtracer --model {}"),
    "A `--data` file": large_file(
        "a", lambda at: f"run {make.program(at, ASKS_FOR_DATA)} --data d=a"),
    "A memory dump": large_file("a.mem", "run spheres --load-memory {}"),
    "An ELF file": large_file("a.elf", "run {}", b"\x7fELF"),
    "An MBSDF file": large_file("a.mbsdf", lambda at: resource_user(at, MEASUREMENT)),
    "An IES file": large_file("a.ies", lambda at: resource_user(at, PROFILE)),
    "A result record,": large_file("a.json", "compare {0} {0}"),
    "A C++ source file": large_file("a.cc", "run {}"),
    "An MTL file": large_file(
        "a.mtl", lambda at: "run pathtracer --model " + make.write(at, "a.obj", "mtllib a.mtl")),
    "An MDL file": large_file("a.mdl", "material check {}"),
    "A machine, study": large_file("a.yaml", "machines {}"),
    "A view or light file": large_file("a.view", "run pathtracer --view-file {}"),
    "A rule file": large_file("a.rules", f"material distill {LAMBERT} --to {{}}"),
    "Values in a YAML file": text_file("machines {}", "a.yaml", lambda n: f"a: [{'0,' * n}]"),
    "Nesting of brackets": text_file("machines {}", "a.yaml", lambda n: "[" * n + "]" * n),
    "Nesting in a result": text_file("compare {0} {0}", "a.json", lambda n: "[" * n + "]" * n),

    "TMs,": lambda _, n: f"machines --set l2s=64 --set tms_per_l2={n // 64 + 1}",
    "Threads in a TM": option("machines --set tm.threads={}"),
    "Threads on the chip": lambda _, n:
        f"machines --set l2s=64 --set tms_per_l2=64 --set tm.threads={n // 64**2 + 1}",
    "Global memory": lambda _, n: f"machines --set memory={2 * n}",
    "All local stores": lambda _, n:
        f"machines --set l2s={n // 2**28 + 1} --set tm.local_store=8MiB",
    "All caches": lambda _, n: f"machines --set l2s={n // 2**30 + 1} --set l2.size=1GiB",

    "Instructions in a program": program(
        lambda n: f'void f() {{ asm volatile(".fill {n}, 4, 0x13"); }}\n', "f();"),
    "A program's globals": program(lambda n: f"volatile char large[{n}];\n", "large[1] = 1;"),
    "`--width`": option("run spheres --height 1 --width {}"),
    "`--num-samples`": option("run spheres --num-samples {}"),
    "`--jobs`": option("run spheres --jobs {}"),
    "`--warm-up-frames`": option("run spheres --warm-up-frames {}"),
    "Cycles of `--pipeline`": option("run spheres --pipeline 1-{}"),

    "Points in a sweep": lambda _, n:
        f"sweep spheres --vary width=1..1000 --vary height=1..{n // 1000 + 1}",
    "Values of one key": option("sweep spheres --vary param.a=1..{}"),
    "Values in a study file": text_file("sweep {}", "a.yaml", lambda n: (
        f"workloads:\n  w: &w {{program: [{'a,' * 1000}]}}\n" + lines("  w{i}: *w", n // 1000))),
    "`--budget`": option("optimize spheres --budget {}"),
    "`--batch`": option("optimize spheres --batch {}"),
})


@probe("Files that `extends`")
def extending_machines(folder: Path, limit: int) -> str:
    for i in range(limit):
        make.write(folder, f"{i}.yaml", f"extends: {i + 1}.yaml")
    make.write(folder, f"{limit}.yaml", "l2s: 1")
    return "machines 0.yaml"


@probe("`--param` and `--data`")
def many_params(folder: Path, limit: int) -> str:
    body = lines('storei(trax_param_int("p{i}", 0), GetFrameBuffer(), 0);', limit + 1)
    return f"run {make.program(folder, body)} -O 0 " + lines("--param p{i}=1", limit + 1)
