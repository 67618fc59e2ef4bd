"""Each test runs in a small repository."""

import subprocess
from pathlib import Path

import pytest

from support import program


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("vendor").mkdir()
    for name in ("app.py", "vendor/x.c"):
        Path(name).touch()
    for line in ("init -q", "config user.name Ada", "config user.email a@example.com", "add .", "commit -qm Start"):
        subprocess.run([program("git"), *line.split()], check=True)
