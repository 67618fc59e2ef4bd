"""A small repository as the working folder, with a plan of three steps."""

import json
import subprocess
from pathlib import Path

import pytest

from support import program, sh, workdoc
from support.waiting import text_of

PLAN = "job.workdoc.md"
STEPS = """# Job

## Files

- Unchanged: `rates.txt`, `vendor/`

## Steps

- [ ] 1. Edit `a.txt`: say one
  - Verify: `grep -q one a.txt`
- [ ] 2. Edit `b.txt`: say two
  - Verify: `grep -q two b.txt`
- [ ] 3. Edit `c.txt`: say three
  - Verify: `grep -q three c.txt`
"""
REVIEWED = STEPS.replace("-q one", "one") + "\n## Decisions\n\n- Keep `a.txt` short.\n- Use no colour.\n"


def make_repository(root):
    (root / "vendor").mkdir(parents=True)
    for name in ("a.txt", "b.txt", "c.txt", "rates.txt", "vendor/x.c"):
        (root / name).touch()
    for line in ("init -q", "config user.name Ada", "config user.email a@example.com", "add .", "commit -qm Start"):
        subprocess.run([program("git"), *line.split()], cwd=root, check=True)
    return root


@pytest.fixture
def in_repository(tmp_path, monkeypatch):
    monkeypatch.chdir(make_repository(tmp_path / "project"))


def plan_text():
    return text_of(Path(PLAN))


def approved(text=STEPS):
    Path(PLAN).write_bytes(text.encode())
    assert workdoc("approve", PLAN).returncode == 0


def finished_work():
    """Three proved steps, of which two changed `a.txt`."""
    approved(REVIEWED)
    for script in ("true", "echo one > a.txt", "echo two > b.txt; echo 'limit = 5' >> a.txt", "echo three > c.txt"):
        sh(Path.cwd(), script)
        assert workdoc("next", PLAN).returncode == 0


def amend(**fields):
    return workdoc(
        "apply", PLAN, stdin=json.dumps({"operations": [{"op": "amend", "reason": "It is needed.", **fields}]})
    )
