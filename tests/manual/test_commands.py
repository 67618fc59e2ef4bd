"""Runs each workdoc command that the manual shows, on a plan whose work is under way."""

import re
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from support import ROOT, WORKDOC, fork, sh
from support.repository import PLAN, STEPS, approved, make_repository

# The guide has a test of its own, and the list of commands is made from the program.
PAGES = [ROOT / "README.md", *(each for each in (ROOT / "docs").glob("*.md") if each.stem not in ("guide", "commands"))]
PLACEHOLDERS = {
    **dict.fromkeys(("FILE", "FILE…"), PLAN),
    **dict.fromkeys(("TEXT", "WHY", "WORDS"), "words"),
    "N": "1",
    "REF": "HEAD",
    "NAME": "rules",
    "PATH": "a.txt",
    "PATH:LINE": "a.txt:1",
    "origin/$GITHUB_BASE_REF": "HEAD",
}
WAITING_SECONDS = 3


def commands_in(text):
    blocks = "\n".join(re.findall(r"^```\w*\n(.*?)^```", text, re.M | re.S))
    spans = re.findall(r"`([^`\n]+)`", re.sub(r"(?ms)^```.*?^```", "", text))
    for line in [*blocks.splitlines(), *spans]:
        if found := re.match(r'(?:.*run: |\$ |eval "\$\()?workdoc ([a-z-]+(?: .*?)?)(?: +#.*| \\?[|>].*|\)")?$', line):
            yield found[1]


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"):
            patch.setenv(name, str(tmp_path_factory.mktemp("home")))
        patch.chdir(root := make_repository(tmp_path_factory.mktemp("manual") / "project"))
        approved(
            f"{STEPS}\n## Forks\n\n" + "".join(fork(each, "A", marker="✅", resolution="**A.** So.") for each in (1, 2))
        )
        sh(root, "echo one > a.txt; mkdir src; seq 50 > src/jobs.py")
    return root


@pytest.mark.parametrize("line", sorted({each for page in PAGES for each in commands_in(page.read_text("utf-8"))}))
def test_it_runs(template, tmp_path, line):
    """A refusal is fine, but no fault and no misuse. A command that is only named must exist, with its options."""
    root = shutil.copytree(template, tmp_path / "project")
    words = [PLAN if each.endswith(".md") else PLACEHOLDERS.get(each, each) for each in shlex.split(line)]
    code, said = run(root, words)
    if "add --yes" in said:  # A person would be asked.
        code, said = run(root, [*words, "--yes"])
    elif "Missing argument" in said and len(words) > 1:
        code, said = run(root, [words[0], PLAN, *words[1:]])
    if all(each.startswith("--") for each in words[1:]) and re.search(r"Missing |requires an argument", said):
        code, said = run(root, [words[0], "--help"])
        assert all(each in said for each in words[1:])
    assert code in (0, 1, 2, 3) and "Error:" not in said and "Traceback" not in said, said


def run(root: Path, words):
    """A command that waits is interrupted."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([WORKDOC, *words], cwd=root, encoding="utf-8", **pipes) as process:
        try:
            said, _ = process.communicate(timeout=WAITING_SECONDS if words[0] in ("wait", "watch") else None)
        except subprocess.TimeoutExpired:
            process.send_signal(signal.SIGTERM)
            return 0, process.communicate()[0]
    return process.returncode, said
