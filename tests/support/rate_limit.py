"""A real git repository with the rate-limit example in it."""

import subprocess
import sys

import pytest

from support import EXAMPLES, program, workdoc
from workdoc_grammar.edits.approvals import Signature, record_verdict
from workdoc_grammar.plan import parse

PLAN = "rate-limit.plan.md"
VERDICTS = {"continue": 0, "ask": 1, "stop": 3}
WAIVER = "Approval gate: none\n\n"
FAILURE = "  - Evidence: failed\n"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")


class Repository:
    def __init__(self, root):
        self.root = root
        self.git("init", "-q")
        self.git("config", "user.name", "Ada")
        self.git("config", "user.email", "ada@example.com")
        self.write(PLAN, (EXAMPLES / PLAN).read_text())
        self.write("src/app.py")
        self.write("src/tokens.py")

    @property
    def text(self):
        return (self.root / PLAN).read_text()

    def git(self, *arguments):
        return subprocess.check_output([program("git"), *arguments], cwd=self.root, text=True).strip()

    def commit(self):
        self.git("add", ".")
        self.git("commit", "-qm", "Work")
        return self.git("rev-parse", "--short", "HEAD")

    def write(self, name, text="# code\n"):
        (self.root / name).parent.mkdir(exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8")

    def edit(self, old, new):
        assert old in self.text
        self.write(PLAN, self.text.replace(old, new, 1))

    def run(self, command, *arguments, code=0):
        result = workdoc(command, PLAN, *arguments, cwd=self.root)
        assert result.returncode == code, result
        return result.stdout + result.stderr

    def gate(self, verdict, *arguments):
        first, reasons = self.run("gate", *arguments, code=VERDICTS[verdict]).split("\n", 1)
        assert first == verdict
        return reasons


def steps(text):
    return f"{WAIVER}## Steps\n\n{text}"


def signed(text):
    return record_verdict(parse(text), "approved", Signature("Ada", "2026-03-04", None)).text


TWO = "## Steps\n\n- [ ] 1. One\n- [ ] 2. Two\n\nApproval gate: before step 2\n"
