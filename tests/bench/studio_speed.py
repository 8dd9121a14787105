"""Times how soon the studio's preview and cost follow an edit, through its own socket.

    python3 -m tests.bench.studio_speed build/traxlab [CASE...]

A drag sets a value 60 times a second. Each step's time runs until a picture that includes it has
come. An edit puts a new node into a wire, so that its code has never been compiled. The times are
by the clock, so run it on an idle computer. It exits with 1 if a target is missed.
"""

import argparse
import asyncio
import json
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from websockets.client import WebSocketClientProtocol, connect
from websockets.typing import Origin

from tests.validation.markdown import table

ROOT = Path(__file__).resolve().parents[2]
DRAG_STEPS = 60
DRAG_TARGET_MS, PICTURE_TARGET_S, COST_TARGET_S = 100, 1.5, 3

Message = dict[str, Any]


@dataclass(frozen=True)
class Case:
    file: str
    dragged: str  # an attribute that the file leaves at its default
    wire: str = ""  # an attribute that takes a float; the targets for edits hold if there is one
    source: str = ""  # the node that it reads


CASES = {
    "material": Case("tests/bench/studio/material.yaml", "grit_shade.from_high", "hue.t", "firing"),
    "scene": Case("tests/bench/studio/scene.yaml", "shade.from_high", "marble.t", "veins"),
    "lights": Case("workloads/examples/frames/lights.yaml", "ball/shader.shininess"),
    "post": Case("workloads/examples/frames/post.yaml", "eye.near"),
    "architecture": Case("workloads/examples/fields/architecture.yaml", "eye.near"),
}


class Page:
    """Keeps each message, with the time when it came."""

    def __init__(self, socket: WebSocketClientProtocol) -> None:
        self._socket = socket
        self._messages: list[tuple[float, Message]] = []
        self._arrival = asyncio.Event()
        self.revision = 0

    async def listen(self) -> None:
        async for data in self._socket:
            if isinstance(data, bytes):
                data = data[4:4 + int.from_bytes(data[:4], "little")]
            self._messages.append((time.perf_counter(), json.loads(data)))
            self._arrival.set()

    async def first(self, is_wanted: Callable[[Message], bool]) -> tuple[float, Message]:
        while True:
            for when, message in self._messages:
                if message.get("state") == "error" or message.get("ok") is False:
                    raise RuntimeError(message)
                if is_wanted(message):
                    return when, message
            self._arrival.clear()
            await self._arrival.wait()

    async def arrival(self, kind: str, revision: int, final: bool = False) -> tuple[float, Message]:
        return await self.first(lambda message: (
            message["type"] == kind and message["revision"] >= revision
            and (message.get("final", False) or not final)))

    async def settle(self) -> None:
        await self.arrival("preview.picture", self.revision, final=True)
        await self.arrival("preview.cost", self.revision)

    async def edit(self, edits: list[Message], gesture: str) -> float:
        self.revision += 1
        sent = time.perf_counter()
        await self._socket.send(json.dumps(
            {"type": "edit", "id": self.revision, "edits": edits, "gesture": gesture}))
        return sent


@asynccontextmanager
async def studio(traxlab: Path, file: Path, cache: Path) -> AsyncIterator[Page]:
    server = await asyncio.create_subprocess_exec(
        "env", f"TRAXLAB_CACHE={cache}", traxlab, "studio", file, stdout=asyncio.subprocess.PIPE)
    try:
        assert server.stdout is not None
        url = urlsplit((await server.stdout.readline()).decode().split()[-1])
        async with connect(f"ws://{url.netloc}/socket?{url.query}", max_size=None, compression=None,
                           origin=Origin(f"http://{url.netloc}")) as socket:
            page = Page(socket)
            listener = asyncio.create_task(page.listen())
            _, model = await page.arrival("model", 0)
            page.revision = model["revision"]
            yield page
            listener.cancel()
    finally:
        server.terminate()
        await server.wait()


def slot(path: str) -> Message:
    return dict(zip(("node", "key"), path.split(".")))


async def drag(page: Page, case: Case) -> tuple[list[float], str]:
    """Each step's milliseconds, and the size of the last step's first picture."""
    steps = []
    for step in range(DRAG_STEPS):
        change = {"op": "set", "value": 0.9 - step / 200, **slot(case.dragged)}
        steps.append((await page.edit([change], "drag"), page.revision))
        await asyncio.sleep(steps[0][0] + (step + 1) / 60 - time.perf_counter())
    times = []
    for sent, revision in steps:
        came, picture = await page.arrival("preview.picture", revision)
        times.append(1000 * (came - sent))
    return times, f"{picture['width']} x {picture['height']}"


async def rewire(page: Page, case: Case, number: int) -> list[float]:
    """Seconds to the first picture, to the cost, and to the final picture."""
    source = case.source if number == 0 else f"added{number - 1}"
    sent = await page.edit([{"op": "add", "type": "sine", "name": f"added{number}",
                             "reads": source, "feeds": slot(case.wire)}], f"edit {number}")
    ends = [await page.arrival("preview.picture", page.revision),
            await page.arrival("preview.cost", page.revision),
            await page.arrival("preview.picture", page.revision, final=True)]
    return [came - sent for came, _ in ends]


def against(value: float, target: float, text: str) -> str:
    return text if value <= target else f"{text}: **missed**"


async def row(traxlab: Path, name: str, scratch: Path, edits: int) -> list[str]:
    case = CASES[name]
    file = Path(shutil.copy(ROOT / case.file, scratch))
    async with studio(traxlab, file, scratch / "cache") as page:
        await page.settle()
        times, size = await drag(page, case)
        cells = [f"`{name}`", size, f"{statistics.median(times):.0f}",
                 against(max(times), DRAG_TARGET_MS, f"{max(times):.0f}")]
        if not case.wire:
            return cells + ["", "", ""]
        await page.settle()
        runs = [await rewire(page, case, number) for number in range(edits)]
    picture, cost, final = (max(run[column] for run in runs) for column in range(3))
    return cells + [against(picture, PICTURE_TARGET_S, f"{picture:.2f}"),
                    against(cost, COST_TARGET_S, f"{cost:.1f}"), f"{final:.1f}"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("traxlab", type=Path, help="an optimised build of the command")
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--edits", type=int, default=3, help="the slowest of them counts")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        rows = [asyncio.run(row(options.traxlab.resolve(), name, Path(scratch), options.edits))
                for name in options.cases]
    text = table(["Graph", "Picture in a drag", "Median step, ms", "Worst step, ms",
                  "Edit: picture, s", "Cost, s", "Final picture, s"], rows)
    print(text)
    return 1 if "missed" in text else 0


if __name__ == "__main__":
    sys.exit(main())
