"""Records a release.

Export its commit, run `make .venv/.ready` there, and copy this folder over its `tests/release`. From its `tests/`:

    ../.venv/bin/python -m release.record format2 [PART]...

Then copy `format2/` back. The parts are the names of the JSON files, and the default is all of them.
A stored plan is never replaced: delete one to have `played` write it anew. The settings files are written by hand.

To give up a public Python name on purpose, record the part `names` in this tree.
"""

import asyncio
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from release import library, observe
from release.scripts import SCRIPTS, SCRIPTS_OF
from support import EXAMPLES


def stored(release, name):
    return (release / "plans" / f"{name}.txt").read_bytes().decode()


def stored_names(release):
    return sorted(path.stem for path in (release / "plans").iterdir())


def _compact(value, depth):
    """JSON with a line for each item, down to a depth."""
    if not depth or not value or not isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, list):
        return "[\n" + ",\n".join(f" {_compact(item, 0)}" for item in value) + "\n]"
    return "{\n" + ",\n".join(f"{_compact(key, 0)}: {_compact(item, depth - 1)}" for key, item in value.items()) + "\n}"


def record(release, parts, scratch):
    names = SCRIPTS_OF[release.name]

    def fresh():
        return Path(tempfile.mkdtemp(dir=scratch))

    def keep(path, name):
        (release / "plans").mkdir(parents=True, exist_ok=True)
        if not (release / "plans" / f"{name}.txt").exists():
            shutil.copy(path, release / "plans" / f"{name}.txt")

    def play(name):
        project = fresh()
        results = observe.played(SCRIPTS[name], project)
        keep(project / SCRIPTS[name].path, name)
        return results

    keep(EXAMPLES / "export.workdoc.md", "export")
    recorders = {
        "played": lambda: {name: play(name) for name in names},
        "readings": lambda: {name: observe.stored_reading(release, name, fresh()) for name in names},
        "contents": lambda: {name: library.contents(stored(release, name)) for name in stored_names(release)},
        "interfaces": lambda: {part.__name__: part(fresh()) for part in observe.INTERFACES},
        "server": lambda: asyncio.run(observe.language_server(fresh(), stored(release, "export"))),
    }
    if release.name != "format1":
        recorders |= {
            "review": lambda: asyncio.run(observe.review_in_the_server(fresh(), stored(release, "export"))),
            "mcp": lambda: asyncio.run(observe.mcp_tools(fresh())),
            "hooks": lambda: {part.__name__: part(fresh()) for part in (observe.installed, observe.hook_replies)},
            "names": library.public_names,
        }
    for part in parts or recorders:
        depth = 2 if part in ("played", "readings", "contents", "interfaces", "hooks") else 1
        (release / f"{part}.json").write_text(_compact(recorders[part](), depth) + "\n", "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        kept = {"PATH": os.environ["PATH"], "HOME": scratch}  # No credentials, and nobody's settings.
        os.environ.clear()
        os.environ.update(kept)
        record(Path(__file__).parent / sys.argv[1], sys.argv[2:], scratch)
