"""What can be checked of a command without running it: that what it names exists."""

import functools
import re
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OPTION = re.compile(r"--[a-zA-Z][\w-]*|-[a-zA-Z]$")
IN_THE_TREE = re.compile(r"(scripts|\.ci|examples|workloads|tests)/[\w./-]*")


@functools.cache
def answer(*command: str) -> tuple[int, str]:
    done = subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return done.returncode, done.stdout


def simple_commands(text: str) -> Iterator[list[str]]:
    lexer = shlex.shlex(text.replace("\\\n", " "), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    words: list[str] = []
    for word in [*lexer, ";"]:
        if word in {";", "&&", "||", "|", "&"}:
            yield words
            words = []
        elif words or not re.match(r"\w+=|sudo$", word):
            words.append(word)


def options_among(words: list[str]) -> list[str]:
    return [match[0] for word in words if (match := OPTION.match(word))]


def lists(help_text: str, option: str) -> bool:
    return re.search(rf"(?<![\w-]){option}(?![\w-])", help_text) is not None


def is_known(names: list[str], option: str) -> bool:
    """The help leaves some out, such as SimTRaX's flags. The last word keeps it from running."""
    complaint = answer("traxlab", *names, option, "--?")[1]
    return bool(names) and f"unknown option '{option}'" not in complaint


def traxlab_faults(words: list[str]) -> Iterator[str]:
    depth = 2 if words[:1] == ["material"] else 1
    names = [word for word in words[:depth] if re.fullmatch(r"[a-z][a-z-]*", word)]
    status, text = answer("traxlab", *names, "--help")
    if status != 0:
        yield text.strip()
        return
    for option in options_among(words):
        if option != "--help" and not lists(text, option) and not is_known(names, option):
            yield f"traxlab {' '.join(names)} has no option {option}"


def module_faults(module: str, words: list[str]) -> Iterator[str]:
    path = ROOT / module.replace(".", "/")
    if not (path.with_suffix(".py").is_file() or (path / "__main__.py").is_file()):
        yield f"there is no module {module}"
        return
    for option in options_among(words):
        if not lists(answer("python3", "-B", "-m", module, "--help")[1], option):
            yield f"{module} has no option {option}"


def is_a_target(name: str) -> bool:
    """Whether the tests' CMake files name the program."""
    return any(re.search(rf"\b{re.escape(name.removesuffix('_test'))}(_test)?\b", file.read_text())
               for file in (ROOT / "tests").rglob("CMakeLists.txt"))


def faults_of(text: str) -> Iterator[str]:
    for words in filter(None, simple_commands(text)):
        if words[0] in {"traxlab", "build/traxlab"}:
            yield from traxlab_faults(words[1:])
        elif words[:2] == ["python3", "-m"] and words[2].startswith("tests."):
            yield from module_faults(words[2], words[3:])
        elif words[0].startswith("build/tests/") and not is_a_target(Path(words[0]).name):
            yield f"nothing builds {words[0]}"
        for word in words:
            if IN_THE_TREE.fullmatch(word) and not (ROOT / word).exists():
                yield f"there is no {word}"
