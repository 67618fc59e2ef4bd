"""Installs the command as a user does, away from the checkout and its lock file."""

import shutil
import subprocess
import sys

import pytest

from support import ROOT, program


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_command_runs_a_pass(origin, export, tmp_path_factory, install_environment):
    uv, git = program("uv"), program("git")
    source, tools = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("tools")
    environment = {name: value for name, value in install_environment.items() if not name.startswith("GIT_")}
    environment |= {"UV_TOOL_DIR": str(tools / "lib"), "UV_TOOL_BIN_DIR": str(tools / "bin")}

    def run(*command, cwd=source, env=environment):
        result = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
        assert result.returncode == 0, result.stderr
        return result.stdout

    for name in ("grammar", "lsp"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)
    if origin == "wheel":
        run(uv, "build", "--python", sys.executable, "--out-dir", tools / "dist")
        [package] = (tools / "dist").glob("*.whl")
    else:
        run(git, "init", env=None)
        run(git, "add", ".", env=None)
        run(git, "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-m", "Test", env=None)
        package = f"git+{source.as_uri()}"
    run(uv, "tool", "install", "--python", sys.executable, package, cwd=tools)
    shutil.rmtree(source)

    report = run(tools / "bin" / "workdoc", "pass", export.name, cwd=export.parent, env=None)
    assert report.startswith("Settled 2 and 5.")
    assert "### ✅ 2." in export.read_text("utf-8")
    run(tools / "bin" / "workdoc", "init", cwd=export.parent, env=None)
    assert (export.parent / ".claude/skills/workdoc/SKILL.md").read_text("utf-8").startswith("---\nname: workdoc\n")
