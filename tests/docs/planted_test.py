"""Shows that the check of the manual finds each kind of mistake. Takes the build's folder."""

import sys
import tempfile
import unittest
from pathlib import Path

from tests.docs.check import Checker
from tests.docs.links import unlinked
from tests.docs.pages import Page, PageError
from tests.docs.sitting import prepare_environment

BUILD = Path(sys.argv.pop()).resolve()


def shell(text: str, mark: str = "") -> str:
    return (f"<!-- test: {mark} -->\n" if mark else "") + f"```sh\n{text}\n```\n"


class Planted(unittest.TestCase):
    def faults(self, text: str, is_long: bool = False) -> str:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "page.md").write_text(text)
        return "\n".join(Checker(folder, BUILD, is_long).faults(Page(folder / "page.md")))

    def test_a_sound_page_passes(self) -> None:
        self.assertEqual(self.faults(
            "# `--native`, or not\n## A\n## A\n[x](#--native-or-not) [y](page.md#a-1) `[z](z)`\n"
            "`traxlab run FILE --size N --num-TMs N`\n"
            "<!-- test: save my.yaml -->\n```yaml\nl2s: 2\n```\n"
            + shell("for m in my.yaml; do\n  traxlab machines \\\n $m > a\ndone")
            + shell("grep 'l2s: 2' a\ntest -f materials/marble.mdl\npwd | grep ' '")), "")

    def test_mistakes(self) -> None:
        for text, fault in [
            ("\n[x](gone.md)", "page.md:2: gone.md: no such file"),
            ("# A\n![x](#b)", "no such heading"),
            (shell("true\ntraxlab machines none\ntrue"), "page.md:3: status 2"),
            (shell("traxlab machines none | cat"), "status 2"),
            ("- a list\n\n  ```sh\n  false\n  ```\n", "status 1"),
            (shell("for a in b; do"), "cannot parse"),
            (shell("traxlab machines", "add --wrong"), "unknown option"),
            (shell("traxlab sweep a --slurm --wrong"), "no option --wrong"),
            (shell("traxlab material wrong", "skip: a reason"), "unknown command"),
            (shell("traxlab run none.cc --gdb"), "did not listen"),
            (shell("scripts/wrong"), "no scripts/wrong"),
            (shell("build/tests/wrong_test"), "nothing builds"),
            (shell("python3 -m tests.labs --wrong"), "no option --wrong"),
            ("`python3 -m tests.wrong`", "no module"),
            ("`traxlab run --wrong`", "no option --wrong"),
            ("```\n$ traxlab machines\n```\n", "belongs in an sh block"),
            ("Text\n\n    traxlab machines\n", "belongs in an sh block"),
        ]:
            with self.subTest(text):
                self.assertIn(fault, self.faults(text))

    def test_long_commands_wait_for_their_mode(self) -> None:
        text = shell("false", "long: a reason") + shell("traxlab machines", "add --quiet")
        self.assertIn(":3: status 1", self.faults(text, is_long=True))
        self.assertIn(":7: status 2", self.faults(text))

    def test_a_mark_needs_a_reason_and_a_block(self) -> None:
        for text in shell("true", "skip"), "<!-- test: skip: a reason -->\nText\n":
            self.assertRaises(PageError, self.faults, text)

    def test_a_page_needs_a_link_from_another(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        (folder / "a.md").write_text("[b](b.md) [a](a.md)")
        (folder / "b.md").write_text("")
        self.assertEqual(list(unlinked(folder, [Page(folder / "a.md")])),
                         [f"{folder / 'a.md'}: no page links to it"])


if __name__ == "__main__":
    prepare_environment(BUILD)
    unittest.main()
