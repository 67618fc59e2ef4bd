"""Stand-ins on PATH for the programs that can be a backend."""

import json
import sys
import time

import pytest
from filelock import FileLock

RECORD = """
import json, os, sys, time
call = {"arguments": sys.argv[1:], "prompt": sys.stdin.read(), "folder": os.getcwd(), "variables": list(os.environ)}
with open(sys.argv[0] + ".json", "w") as file:
    json.dump(call, file)
"""


def reply(*operations):
    return json.dumps({"operations": operations}, separators=(",", ":"))


class Programs:
    def __init__(self, folder, home):
        self.folder, self._settings = folder, home / ".config" / "workdoc" / "config.toml"

    def configure(self, **agent):
        self._settings.parent.mkdir(parents=True, exist_ok=True)
        self._settings.write_text("[agent]\n" + "".join(f"{key} = {json.dumps(agent[key])}\n" for key in agent))

    def install(self, name, output="", *, errors="", status=0, then="", **agent):
        """Puts a program on PATH and makes it the backend."""
        ending = f"print({output!r})\nprint({errors!r}, file=sys.stderr)\nsys.exit({status})\n"
        (self.folder / name).write_text(f"#!{sys.executable} -IS\n{RECORD}{then}\n{ending}", "utf-8")
        (self.folder / name).chmod(0o755)
        chosen = {"backend": name} if name in ("claude", "codex") else {"backend": "command", "command": [name]}
        self.configure(**chosen | agent)

    def call(self, name):
        record = self.folder / f"{name}.json"
        return json.loads(record.read_text()) if record.exists() else None

    def wait_until_started(self, name):
        deadline = time.monotonic() + 30
        while not (self.folder / f"{name}.ready").exists():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    def wait_until_ended(self, name):
        assert (self.folder / f"{name}.ready").exists()
        with FileLock(self.folder / f"{name}.lock", timeout=10):
            pass


@pytest.fixture
def programs(tmp_path_factory, home, monkeypatch):
    """PATH holds the stand-ins and nothing else, so no real agent can be started."""
    folder = tmp_path_factory.mktemp("bin")
    monkeypatch.setenv("PATH", str(folder))
    return Programs(folder, home)
