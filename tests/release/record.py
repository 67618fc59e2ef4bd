"""Records a release. In a checkout of it, from `tests/`: python -m release.record format1"""

import ast
import asyncio
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from release import observe
from release.scripts import SCRIPTS
from support import EXAMPLES, ROOT, fork


def modules():
    sources = [path.relative_to(ROOT / top) for top in ("grammar", "lsp") for path in (ROOT / top).rglob("*.py")]
    return sorted(".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in sources)


def public_names():
    """`parse`, `Plan`, `Fork`, all that `edits/` defines, and what the tests import."""
    names = {"workdoc_grammar.plan": {"parse", "Plan"}, "workdoc_grammar.fork": {"Fork"}}
    names["workdoc_lsp.workspace.cache"] = {"try_lock"}  # These two are imported by scripts inside tests.
    names["workdoc_lsp.workspace.files"] = {"replace_bytes", "create_file"}
    for path in (ROOT / "grammar/workdoc_grammar/edits").glob("[a-z]*.py"):
        defined = [
            node for node in ast.parse(path.read_bytes()).body if isinstance(node, ast.FunctionDef | ast.ClassDef)
        ]
        names[f"workdoc_grammar.edits.{path.stem}"] = {node.name for node in defined if node.name[0] != "_"}
    for path in (ROOT / "tests").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("workdoc_"):
                imported = {alias.name for alias in node.names if f"{node.module}.{alias.name}" not in modules()}
                names.setdefault(node.module, set()).update(imported)
    return {module: sorted(names[module]) for module in sorted(names) if names[module]}


def record(folder, scratch):
    def fresh():
        return Path(tempfile.mkdtemp(dir=scratch))

    def store(name, value):
        (folder / f"{name}.json").write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", "utf-8")

    played, readings = {}, {}
    for name, script in SCRIPTS.items():
        project = fresh()
        played[name] = observe.played(script, project)
        (folder / "plans").mkdir(parents=True, exist_ok=True)
        shutil.copy(project / script.path, folder / "plans" / f"{name}.txt")
        readings[name] = read_stored(folder, name, fresh())
    store("played", played)
    store("readings", readings)
    names = {module: {n: observe.python_name(module, n) for n in names} for module, names in public_names().items()}
    store("python", {"modules": modules(), "names": names})
    interfaces = {part.__name__: part() for part in (observe.command_line, observe.settings, observe.operations)}
    interfaces["editors"] = observe.editors()
    interfaces["hook"] = {"open": observe.hook_reply(fresh(), fork(1)), "settled": observe.hook_reply(fresh(), "# Go")}
    store("interfaces", interfaces)
    shutil.copy(EXAMPLES / "export.workdoc.md", folder / "plans" / "export.txt")
    store("server", asyncio.run(observe.language_server(fresh(), (folder / "plans/export.txt").read_text("utf-8"))))


def read_stored(folder, name, project):
    """Reads a stored plan from where its tool would keep it."""
    path = project / SCRIPTS[name].path
    (project / ".workdoc.toml").touch()
    (project / "app.py").touch()
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(folder / "plans" / f"{name}.txt", path)
    return observe.reading(project, SCRIPTS[name].path)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        kept = {"PATH": os.environ["PATH"], "HOME": scratch}  # No credentials, and nobody's settings.
        os.environ.clear()
        os.environ.update(kept)
        record(Path(__file__).parent / sys.argv[1], scratch)
