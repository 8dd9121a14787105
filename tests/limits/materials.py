"""Probes of MDL, materials, their resources, and rules."""

import math
import struct
from collections.abc import Callable
from pathlib import Path

from tests.bench import large_inputs as make
from tests.bench.mdl_check import HEADER, lines
from tests.limits.probe import LONG, PROBES, Probe, option, probe, text_file

LAMBERT = "::traxlab::surfaces::lambert"
BAKE = f"material bake {LAMBERT} -o baked"
PROFILE = 'emission: material_emission(df::measured_edf(light_profile("./a.ies")), color(1))'
MEASUREMENT = 'df::measured_bsdf(bsdf_measurement("./a.mbsdf"))'


def resource_user(folder: Path, surface: str) -> str:
    file = make.material_mdl(folder, "int unused = 0;", surface)
    return f"material compile {file} --surface --target glsl --resources packed"


def texture_user(folder: Path, *names: str) -> str:
    tint = " + ".join(f'tex::lookup_color(texture_2d("./{name}"), float2(state::position().x))'
                      for name in names)
    return resource_user(folder, f"df::diffuse_reflection_bsdf({tint})")


def module(text: Callable[[int], str], command: str = "check {}") -> Probe:
    return text_file(f"material {command}", "a.mdl", lambda n: HEADER + text(n))


def branches(count: int) -> str:
    """No one function has over 300."""
    return "int f0(int a) = a;" + lines(
        "int f{next}(int a) = " + "a > 1 ? 0 : " * 300 + "f{i}(a);", count // 300 + 1)


def doubling(count: int, leaf: str) -> str:
    """A material that is made of over `count` others."""
    levels = count.bit_length()
    return (f"material m0(int n) = material(ior: color({leaf}));" + lines(
        "material m{next}(int n) = material(ior: m{i}(2 * n).ior + m{i}(2 * n + 1).ior);", levels)
        + f"export material m(uniform float u = 1) = m{levels}(1);")


def long_chain(count: int) -> str:
    calls = count // 1000 + 1
    ten_sines = "float v{next} = " + "math::sin(" * 10 + "v{i}" + ")" * 10 + ";"
    return ("material leaf(float v0) = let {" + lines(ten_sines, 100)
            + "} in material(geometry: material_geometry(cutout_opacity: v100));"
            + "export material m() = let { float v0 = state::position().x;"
            + lines("float v{next} = leaf(v{i}).geometry.cutout_opacity;", calls)
            + f"}} in material(geometry: material_geometry(cutout_opacity: v{calls}));")


def nested_materials(count: int) -> str:
    calls = count // 200 + 1
    return ("material m0() = material();" + lines(
        "material m{next}() = material(ior: m{i}().ior" + " + 1" * 200 + ");", calls)
        + f"export material m() = m{calls}();")


def large_parameters(count: int) -> str:
    arrays = lines(", t a{i} = zeros", count // 2**20)
    return ("typedef float[1048576] t; const t zeros = t();"
            f"export material m(int a = 0{arrays}) = material();")


def matrix_products(count: int) -> str:
    """Each is 112 operations."""
    return ("export float f() { float4x4 m(state::position().x);"
            + "m = m * m;\n" * (count // 100) + "return m[0][0]; }")


PROBES.update({
    "Characters in a name": module(lambda n: f"int {'a' * n}() = 1;"),
    "Nesting of expressions and": module(lambda n: f"int f(int a) = a{' + a' * n};"),
    "The same, with conversions": module(lambda n: "int f(int a0" + lines(
        ", int a{next} = a{i} + 1", n) + ") = 1; int g(int x) = f(x);"),
    "Nesting of statements": module(branches),
    "Nesting of calls": module(lambda n: "int f0() = 0;" + lines("int f{next}() = f{i}();", n)),
    "Nesting of structs": module(
        lambda n: "struct s0 { int a; };" + lines("struct s{next} {{ s{i} a; }};", n)),
    "Parameters of a function": module(lambda n: f"int f(int a{lines(', int a{i}', n - 1)}) = 1;"),
    "Overloads of a name": module(lambda n: lines("int f(int[{next}] a) = 1;", n)),
    "Scalars in one array": module(lambda n: f"int f(int[{n}] a) = 1;"),
    "Values and operations": module(
        lambda n: "int f() {" + lines("bool[1000000 + {i}] a{i};", n // 10**6 + 1) + "return 1; }"),

    "Nodes in a DAG": module(long_chain, "inspect {}"),
    "Expressions inlined": module(lambda n: doubling(n, "n"), "inspect {}"),
    "Nesting of expressions, summed": module(nested_materials, "inspect {}"),
    "Words in an argument block": module(large_parameters, "inspect {} --class"),
    "Lobes, layers": lambda at, n:
        f"material compile {make.layers_mdl(at, n)} --surface --target glsl",
    "Operations in generated": module(matrix_products, "compile {}::f --target glsl"),
    "`--text-results`": option(f"material compile {LAMBERT} --text-results {{}}"),
    "`--texture-spaces`": option(f"material compile {LAMBERT} --texture-spaces {{}}"),
    "Nesting of a rule's": text_file(f"material distill {LAMBERT} --to ue4 --rules {{}}", "a.rules",
                                     lambda n: f"rule r: {'thin_film(base: ' * n}b{')' * n} -> b;"),
    "Texels along a side of a baked": option(BAKE + " --size {}"),
    "The floats of one bake": lambda at, n: "material bake " + make.write(at, "a.mdl", (
        f"{HEADER}export material m() = let color c = color(state::texture_coordinate(0)); in "
        "material(surface: material_surface(df::tint(c * c, df::diffuse_reflection_bsdf(c))));"))
        + f" -o baked --size {math.isqrt(n // 24) + 1}",
    "Samples in a baked texel": option(BAKE + " --samples {}"),
    "`--size` of `material compare`": option(f"material compare {LAMBERT} --size {{}}"),
    "`--size` of `material gallery`": option("material gallery -o a.md --size {}"),
    "`--size` of `material maps`": option("material maps studio -o maps --size {}"),
})
LONG.update({"Nodes in a DAG", "Expressions inlined", "Words in an argument block",
             "Operations in generated"})


@probe("Nesting of imported modules")
def importing_modules(folder: Path, limit: int) -> str:
    for i in range(limit + 1):
        make.write(folder, f"m{i}.mdl", f"mdl 1.8; import .::m{i + 1}::*;")
    make.write(folder, f"m{limit + 1}.mdl", "mdl 1.8;")
    return "material check m0.mdl"


@probe("Nesting of rule files")
def using_rules(folder: Path, limit: int) -> str:
    for i in range(limit + 1):
        make.write(folder, f"{i}.rules", f'use "{i + 1}.rules";')
    make.write(folder, f"{limit + 1}.rules", "")
    return f"material distill {LAMBERT} --to ue4 --rules 0.rules"


@probe("A texture, decoded")
def large_texture(folder: Path, limit: int) -> str:
    make.write(folder, "a.ppm", f"P6 16384 {limit // 4 // 16384 + 1} 255\n")
    return texture_user(folder, "a.ppm")


@probe("All textures", is_long=True)
def large_textures(folder: Path, limit: int) -> str:
    names = [f"{i}.ppm" for i in range(limit // (4 * 8192**2) + 1)]
    for name in names:
        with (folder / name).open("wb") as file:
            file.truncate(file.write(b"P5 8192 8192 255\n") + 8192**2)
    return texture_user(folder, *names)


@probe("Texels of an environment")
def large_environment(folder: Path, limit: int) -> str:
    size = f"-Y 4096 +X {limit // 4096 + 1}"
    make.write(folder, "a.hdr", f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n{size}\n")
    return "material maps a.hdr -o maps"


@probe("Tiles times frames")
def far_tiles(folder: Path, limit: int) -> str:
    for column in (0, limit):
        make.png(folder, 1, f"a_u{column}_v0.png")
    return texture_user(folder, "a<UVTILE0>.png")


@probe("Intensities in an IES")
def large_profile(folder: Path, limit: int) -> str:
    make.write(folder, "a.ies", f"IESNA91\nTILT=NONE\n1 1000 1 {limit + 1} 1 1 2 0 0 0\n1 1 100\n")
    return resource_user(folder, PROFILE)


@probe("Values in a block")
def large_measurement(folder: Path, limit: int) -> str:
    (folder / "a.mbsdf").write_bytes(b"NVIDIA ARC MBSDF V1\nMBSDF_DATA_REFLECTION=\n"
                                     + struct.pack("<3I", 0, 1, limit + 1))
    return resource_user(folder, MEASUREMENT)
