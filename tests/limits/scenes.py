"""Probes of models, graphs and frames."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path

from tests.bench import large_inputs as make
from tests.bench.graphs import nested
from tests.bench.mdl_check import lines
from tests.limits.probe import PROBES, Probe, option, probe, text_file

MODEL = "run pathtracer --model {}"
MESH = [{"primitives": [{"attributes": {"POSITION": 0}}]}]


def gltf(parts: Callable[[int], dict[str, object]]) -> Probe:
    return text_file(MODEL, "a.gltf", lambda n: json.dumps(
        {"asset": {"version": "2.0"}, "meshes": MESH, "nodes": [{"mesh": 0}], **parts(n)}))


def positions(count: int) -> list[object]:
    """They are all 0, and take no bytes."""
    return [{"componentType": 5126, "type": "VEC3", "count": count}]


def graph(text: Callable[[int], str]) -> Probe:
    return text_file("material check {}", "a.yaml", lambda n: "format: 1\n" + text(n))


def frame(nodes: Callable[[int], Iterable[str]], more: str = "--show n0") -> Probe:
    return lambda at, limit: f"render {make.graph(at, nodes(limit + 1))} {more}"


def doubling_passes(count: int) -> str:
    """Passes are not shared between the uses of a subgraph, as other nodes are."""
    levels = count.bit_length()
    return ("subgraphs:\n  s0: {nodes: {n: {type: processor, shader: 1}}}\n" + lines(
        "  s{next}: {{nodes: {{a: {{type: s{i}}}, b: {{type: s{i}}}}}}}", levels)
        + f"nodes: {{top: {{type: s{levels}}}}}\n")


PROBES.update({
    "Triangles in a model": gltf(
        lambda n: {"accessors": positions(3000), "nodes": [{"mesh": 0}] * (n // 1000 + 1)}),
    "Elements of a glTF": gltf(lambda n: {"accessors": positions(n)}),
    "Corners of a face": text_file(MODEL, "a.obj", lambda n: "v 0 0 0\nf" + " 1" * n),
    "A coordinate": text_file(MODEL, "a.obj", lambda n: f"v 0 0 {2 * n}"),
    "Files in an `.objl`": text_file(MODEL, "a.objl", lambda n: "a.obj\n" * n),
    "All of a glTF model's": gltf(
        lambda n: {"buffers": [{"uri": "a.bin", "byteLength": 2**30}] * (n // 2**30 + 1)}),
    "Morph targets": gltf(lambda n: {"accessors": positions(3), "meshes": [{
        "weights": [1] * n,
        "primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}] * n}]}]}),
    "Subtrees": lambda at, n: MODEL.format(make.sphere_obj(at, 2 * n)) + " --subtree-size 20",

    "Nodes, with subgraphs": graph(doubling_passes),
    "Characters in a node's": graph(lambda n: f"nodes: {{{'a' * n}: {{type: noise}}}}"),
    "Nesting in a graph's": graph(lambda n: f"nodes: {'[' * n}1{']' * n}"),
    "Nesting of subgraphs": graph(nested),
    "Frames in a sequence": option("render a.yaml --frames {}"),
    "Passes, or objects'": frame(lambda n: [
        *(f"type: blit, source: $n{i + 1}" for i in range(n)), "type: processor, shader: 1"]),
    "Pixels along a side of a target": frame(
        lambda n: [f"type: processor, shader: 1, size: [{n}, 1]"]),
    "Texels along a side of a cube": frame(lambda n: [f"type: cube_map, size: {n}"]),
    "All targets and layers": frame(
        lambda n: [f"type: processor, shader: 1, size: [65536, {n // 2**20 + 1}]",
                   "type: screen, source: $n0"], ""),
    "Points in a set": frame(lambda n: [f"type: point_grid, count: {n}"]),
    "Steps of particles'": frame(
        lambda n: [f"type: particles, steps: 1000, warm_up: {n / 10_000}"], "--show n0 --fps 10"),
})


@probe("Each of OBJ's", is_long=True)
def many_vertices(folder: Path, limit: int) -> str:
    make.write(folder, "a.obj", "v 0 0 0\n" * 10_000)
    return MODEL.format(make.write(folder, "a.objl", "a.obj\n" * (limit // 10_000 + 1)))


@probe("MTL materials")
def many_materials(folder: Path, limit: int) -> str:
    make.write(folder, "a.mtl", lines("newmtl m{i}", limit + 1))
    return MODEL.format(make.write(folder, "a.obj", "mtllib a.mtl"))


@probe("Nesting of imported graphs")
def importing_graphs(folder: Path, limit: int) -> str:
    for i in range(limit + 2):
        make.write(folder, f"g{i}.yaml", "format: 1\nnodes: {a: {type: noise}}\n"
                   + (f"import: [g{i + 1}.yaml]" if i <= limit else ""))
    return "material check g0.yaml"
