"""A reader's sitting: a page's commands, run in order in a fresh folder."""

import contextlib
import os
import re
import shlex
import shutil
import signal
import subprocess
from collections.abc import Iterator
from pathlib import Path

from tests.docs.commands import IN_SOURCE, Command, Kind
from tests.docs.pages import Block, Page, PageError
from tests.docs.reading import ROOT

SHELL = ["bash", "-euo", "pipefail", "-c"]
ADDRESS = re.compile(r"(127\.0\.0\.1|localhost):\d+")
SECONDS_TO_STOP = 60


class Sitting:
    def __init__(self, page: Page, folder: Path, build: Path, is_long: bool) -> None:
        self._page, self._build, self._is_long = page, build, is_long
        self._examples, self._source = folder / "my examples", folder / "my source"
        for old in self._examples, self._source:
            shutil.rmtree(old, ignore_errors=True)

    def save(self, block: Block) -> None:
        (self._examples_folder() / block.detail).write_text(block.text, encoding="utf-8")

    def run(self, block: Block, commands: list[Command]) -> None:
        """In one shell, but for servers. They run beside it, and end with the block."""
        if not commands:
            return
        folder = self._source_folder() if IN_SOURCE.search(block.text) else self._examples_folder()
        script = ""
        with contextlib.ExitStack() as servers:
            for command in commands:
                if command.kind == Kind.SERVER:
                    folder = self._run_script(block, script, folder)
                    script = ""
                    servers.enter_context(self._serving(command, folder))
                else:
                    script += f"line={command.line}\n{command.text}"
            self._run_script(block, script, folder)

    def _preamble(self, block: Block) -> str:
        text = "trap 'printf \"\\n%s %s\" \"$line\" \"$PWD\"' EXIT\n"
        if block.how == "add" and not self._is_long:
            text += f'traxlab() {{ command traxlab "$@" {block.detail}; }}\n'
        # GDB is given what the page shows being typed at its prompt, and stops at any error.
        typed = [line.removeprefix("(gdb) ") for _, line in self._page.other_lines()
                 if line.startswith("(gdb) ")]
        script = f'<(printf "%s\\n" {shlex.join(typed)})'
        return text + f'gdb-multiarch() {{ command gdb-multiarch -nx -batch "$@" -x {script}; }}\n'

    def _run_script(self, block: Block, script: str, folder: Path) -> Path:
        """Returns the folder that it ends in."""
        if not script:
            return folder
        done = subprocess.run([*SHELL, self._preamble(block) + script], cwd=folder, text=True,
                              errors="replace", stdin=subprocess.DEVNULL, capture_output=True)
        output, _, ending = done.stdout.rpartition("\n")
        line, _, last_folder = ending.partition(" ")
        if done.returncode != 0 or "traxlab: warning" in done.stderr:
            raise PageError(self._page.path, int(line) if line.isdigit() else block.line,
                            f"status {done.returncode}, or a warning\n"
                            f"{output[-500:]}\n{done.stderr[-2000:]}")
        return Path(last_folder)

    @contextlib.contextmanager
    def _serving(self, command: Command, folder: Path) -> Iterator[None]:
        with subprocess.Popen([*SHELL, "exec " + command.text], cwd=folder, text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT) as server:
            assert server.stdout is not None
            try:
                said = ""
                while not ADDRESS.search(said) and (line := server.stdout.readline()):
                    said += line
                if "the studio's page is not built" in said:
                    print(f"Skipped, since this build has no studio: {command.text}", end="")
                    yield
                    return
                if not ADDRESS.search(said):
                    raise PageError(self._page.path, command.line, f"it did not listen:\n{said}")
                yield
                server.send_signal(signal.SIGINT)
                said += server.communicate(timeout=SECONDS_TO_STOP)[0]
            finally:
                server.kill()
        if server.returncode not in {0, 1, -signal.SIGINT}:
            raise PageError(self._page.path, command.line, f"status {server.returncode}\n{said}")

    def _examples_folder(self) -> Path:
        if not self._examples.exists():
            subprocess.run(["traxlab", "examples", self._examples], check=True,
                           stdout=subprocess.DEVNULL)
        return self._examples

    def _source_folder(self) -> Path:
        if not self._source.exists():
            shutil.copytree(ROOT, self._source, ignore=lambda folder, names: [
                name for name in names
                if Path(folder) == ROOT and (name == ".git" or name.startswith("build"))])
            (self._source / "build").symlink_to(self._build)
            with contextlib.suppress(FileExistsError):  # where benchmarks look for outside files
                (self._source.parent / "shared").symlink_to(ROOT.parent / "shared")
        return self._source


def prepare_environment(build: Path) -> None:
    os.environ["PATH"] = f"{build}{os.pathsep}{os.environ['PATH']}"
