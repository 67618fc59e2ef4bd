import json
import subprocess

import pytest

from support import fork, program, workdoc

PLAN = fork(1)
PROSE = "# Notes\n"
TREE = ["a.md", "keep.md", "out/a.md", "out/keep.md", "out/deep/a.md", "sub/a.md", "sub/keep.md", "sub/out/a.md"]


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")


def found(folder, *paths):
    result = workdoc("status", *paths, "--format", "json", cwd=folder)
    assert (result.returncode, result.stderr) == (0, "")
    return sorted(plan["path"] for plan in json.loads(result.stdout))


@pytest.mark.parametrize(
    ("top", "nested"),
    [
        ("out/", ""),
        ("/out", "/a.md"),
        ("*.md\n!keep.md", "!a.md"),
        ("out/\n!out/keep.md", "!out/"),
        ("out/*\n!out/keep.md", "*"),
        ("out/**\n!out/keep.md", ""),
        ("out/**/", "a.md/"),
        ("*\n!*/\n!keep.md", ""),
        ("a.md", "!out"),
        ("# a.md\n\n!\n/\n[z-a]\n**/deep/ \r\nkeep.md\r\n", "*/"),
    ],
)
def test_a_walk_ignores_what_git_ignores(tmp_path, top, nested):
    write(tmp_path, dict.fromkeys(TREE, PLAN) | {".gitignore": top, "sub/.gitignore": nested})
    git = program("git")
    subprocess.run([git, "init", "-q"], cwd=tmp_path, check=True)
    listed = subprocess.check_output([git, "ls-files", "-o", "--exclude-standard", "*.md"], cwd=tmp_path, text=True)
    assert found(tmp_path) == sorted(listed.split())
    assert found(tmp_path, "sub") == sorted(name for name in listed.split() if name.startswith("sub/"))


def test_what_is_named_outright_is_read_though_git_ignores_it(tmp_path):
    write(tmp_path, dict.fromkeys(TREE, PLAN) | {".git/info/exclude": "out/\nkeep.md"})
    assert found(tmp_path) == ["a.md", "sub/a.md"]
    assert found(tmp_path, "keep.md", "out") == ["keep.md", "out/a.md", "out/deep/a.md"]
    assert found(tmp_path / "out" / "deep") == ["a.md"]


def test_a_walk_stays_in_the_project(tmp_path):
    write(tmp_path, dict.fromkeys(["outside.md", "in/a.md", "in/a.txt", "in/node_modules/a.md"], PLAN))
    (tmp_path / "in/link.md").symlink_to("../outside.md")
    (tmp_path / "in/up").symlink_to("..")
    assert found(tmp_path / "in", ".", "a.md") == ["a.md"]


@pytest.mark.parametrize(
    ("name", "text", "settings", "is_plan"),
    [
        ("a.workdoc.md", PROSE, "", True),
        ("a.plan.md", PROSE, "", True),
        ("a.md", PLAN, "", True),
        ("a.md", "# ✅ Done\n\n# API\n\n## Input\n\nA file.\n", "", False),
        ("a.md", "---\nworkdoc: true\n---\n", "", True),
        ("a.workdoc.md", "---\nworkdoc: false\n---\n" + PLAN, "", False),
        ("plans/a.md", PROSE, 'include = ["plans/"]', True),
        ("other/a.md", PROSE, 'include = ["plans/"]', False),
        ("a.md", "---\nworkdoc: false\n---\n", 'include = ["*.md"]', False),
        ("old/a.workdoc.md", "---\nworkdoc: true\n---\n", 'include = ["*.md"]\nexclude = ["old/"]', False),
    ],
)
def test_which_files_are_plans(tmp_path, name, text, settings, is_plan):
    write(tmp_path, {name: text, ".workdoc.toml": settings})
    assert found(tmp_path) == found(tmp_path, name) == ([name] if is_plan else [])
