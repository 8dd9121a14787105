"""Inputs of any size, made up for the benchmarks. Each function writes into a folder, and returns
the name of the file to give to the command."""

import json
import math
import random
import struct
import zlib
from collections.abc import Iterable
from pathlib import Path

from tests.bench.mdl_check import HEADER, lines
from tests.bench.startup import write_bumpy_sphere

STAGE = """  sun: {type: directional_light}
  eye: {type: camera, position: [0, 9, 12], target: [0, 0, 0]}
"""


def write(folder: Path, name: str, text: str) -> str:
    (folder / name).write_text(text)
    return name


def side_of(pixels: float) -> int:
    return round(math.sqrt(pixels))


def png(folder: Path, pixels: int, name: str = "grain.png") -> str:
    """Smooth, with some noise, as a photograph is."""
    side = side_of(pixels)
    dice = random.Random(name)
    strip = bytes((i // 30 + dice.randrange(8)) % 256 for i in range(1 << 17))
    packer = zlib.compressobj(1)
    starts = (3 * dice.randrange(len(strip) // 3 - side) for _ in range(side))
    rows = b"".join(packer.compress(b"\0" + strip[at:at + 3 * side]) for at in starts)
    chunks = [b"IHDR" + struct.pack(">2I5B", side, side, 8, 2, 0, 0, 0),
              b"IDAT" + rows + packer.flush(), b"IEND"]
    with (folder / name).open("wb") as file:
        file.write(b"\x89PNG\r\n\x1a\n")
        for chunk in chunks:
            file.writelines([struct.pack(">I", len(chunk) - 4), chunk,
                             struct.pack(">I", zlib.crc32(chunk))])
    return name


def environment(folder: Path, texels: int) -> str:
    height = side_of(texels / 2)
    with (folder / "sky.hdr").open("wb") as file:
        file.write(f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {2 * height}\n".encode())
        file.writelines(bytes([128 + y % 100, 150, 200, 128]) * 2 * height for y in range(height))
    return "sky.hdr"


def zeros(folder: Path, size: int) -> str:
    with (folder / "zeros.bin").open("wb") as file:
        file.truncate(size)
    return "zeros.bin"


def sphere_obj(folder: Path, triangles: int) -> str:
    write_bumpy_sphere(folder / "sphere.obj", triangles)
    return "sphere.obj"


def tile(number: int) -> str:
    x, z = number % 100, number // 100
    return (f"v {x} 0 {z}\nv {x} 1 {z}\nv {x + 1} 0 {z + 1}\nvt 0 0\nvt 0 1\nvt 1 0\n"
            f"usemtl m{number}\nf -3/-3 -2/-2 -1/-1\n")


def materials_obj(folder: Path, count: int, texels: int = 0) -> str:
    """With `texels`, each has a texture of its own."""
    write(folder, "tiles.mtl", "".join(
        f"newmtl m{i}\nKd {i / count} 0.5 0.2\nNs {10 + i}\n"
        + (f"map_Kd {png(folder, texels, f'{i}.png')}\n" if texels else "") for i in range(count)))
    return write(folder, "tiles.obj", "mtllib tiles.mtl\n" + "".join(map(tile, range(count))))


def obj_list(folder: Path, count: int) -> str:
    for i in range(count):
        write(folder, f"{i}.mtl", f"newmtl m{i}\nKd 0.5 0.5 0.5\n")
        write(folder, f"{i}.obj", f"mtllib {i}.mtl\n" + tile(i))
    return write(folder, "all.objl", lines("{i}.obj", count))


def gltf(folder: Path, nodes: int, triangles: int) -> str:
    """Each node has a mesh of its own, which is a winding strip."""
    corners = triangles + 2
    with (folder / "strips.bin").open("wb") as file:
        file.writelines(struct.pack("<3f", math.cos(i / 99), i % 2 / 9 + i / corners,
                                    math.sin(i / 99)) for i in range(corners))
    return write(folder, "strips.gltf", json.dumps({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "strips.bin", "byteLength": 12 * corners}],
        "bufferViews": [{"buffer": 0, "byteLength": 12 * corners}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": corners,
                       "min": [-1, 0, -1], "max": [1, 2, 1]}] * nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": i}, "mode": 5}]}
                   for i in range(nodes)],
        "nodes": [{"mesh": i, "translation": [i % 100, 0, i // 100]} for i in range(nodes)]}))


def program(folder: Path, body: str, before: str = "") -> str:
    return write(folder, "program.cc",
                 f'#include "trax.hpp"\n{before}void trax_main() {{\n{body}}}\n')


def long_program(folder: Path, functions: int) -> str:
    """Of five lines each."""
    return program(
        folder, "float x = loadf(0, 2);\n" + lines("x = f{i}(x);", functions)
        + "storef(x, GetFrameBuffer(), 0);\n",
        lines("__attribute__((noinline)) float f{i}(float x) {{\n  x = x * 0.{i}f + 1;\n"
              "  x = min(x, {next}.f);\n  return x * x;\n}}", functions))


def printing_program(folder: Path, count: int) -> str:
    loop = f'for (int i = atomicinc(0); i < {count}; i = atomicinc(0)) puts("a");'
    return program(folder, loop, "#include <stdio.h>\n")


def functions_mdl(folder: Path, count: int) -> str:
    return write(folder, "functions.mdl", HEADER + lines(
        "export float f{i}(float3 a, float b = {i}) = math::lerp(a.x, b, math::length(a));", count))


def material_mdl(folder: Path, lets: str, scattering: str) -> str:
    return write(folder, "made.mdl", HEADER + (
        f"import ::tex::*; export material made(float w = 0.3) = let {{\n{lets}}} in\n"
        f"material(surface: material_surface({scattering}));\n"))


def long_tint_mdl(folder: Path, count: int) -> str:
    lets = "float v0 = state::texture_coordinate(0).x;\n" + lines(
        "float v{next} = math::abs(v{i} * 1.{i} - w);", count)
    return material_mdl(folder, lets, f"df::diffuse_reflection_bsdf(color(v{count}))")


def layers_mdl(folder: Path, count: int) -> str:
    lets = "bsdf b0 = df::diffuse_reflection_bsdf();\n" + lines(
        "bsdf b{next} = df::fresnel_layer(1.5, w, df::simple_glossy_bsdf(0.1{i}), b{i});", count)
    return material_mdl(folder, lets, f"b{count}")


def materials_mdl(folder: Path, count: int) -> str:
    return write(folder, "many.mdl", HEADER + lines(
        "export material m{i}() = material(surface: material_surface("
        "df::diffuse_reflection_bsdf(color(0.{next}))));", count))


def graph(folder: Path, nodes: Iterable[str]) -> str:
    return write(folder, "scene.yaml", "format: 1\nnodes:\n"
                 + "".join(f"  n{i}: {{{node}}}\n" for i, node in enumerate(nodes)) + STAGE)


def place(number: int) -> str:
    return f"[{number % 31 - 15}, {number // 961}, {number // 31 % 31 - 15}]"


def objects_graph(folder: Path, count: int) -> str:
    return graph(folder, (f"type: object, shape: box, scale: 0.3, translate: {place(i)}, shader: "
                          f"{{type: lambert_shader, tint: {i / count}}}" for i in range(count)))


def lights_graph(folder: Path, count: int) -> str:
    return graph(folder, ["type: object", *(f"type: point_light, position: {place(i + 2000)}"
                                            for i in range(count))])


def fields_graph(folder: Path, count: int) -> str:
    shapes = ", ".join(f"{{type: sphere_sdf, center: {place(i)}}}" for i in range(count))
    return graph(folder, [f"type: combine_sdf, fields: [{shapes}]",
                          "type: raymarch_field, field: $n0"])


def passes_graph(folder: Path, count: int) -> str:
    effects = ", ".join(["{type: vignette}"] * count)
    return graph(folder, ["type: object", f"type: post_stack, source: $eye, effects: [{effects}]",
                          "type: screen, source: $n1"])


def points_graph(folder: Path, count: int) -> str:
    return graph(folder, [f"type: point_grid, count: {count}, layer: 30, spacing: 0.3, radius: 0.1",
                          "type: object, points: $n0"])


def moving_graph(folder: Path) -> str:
    return graph(folder, ["type: object, shape: torus, rotate: [$time, 0, 0]"])
