"""How macOS and Windows treat paths and open files, with stand-ins for the calls that differ there."""

from pathlib import Path

import pytest

from workdoc_grammar.plan import parse
from workdoc_grammar.queries.terms import terms_of
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.protection import Protection
from workdoc_lsp.store import files


@pytest.fixture
def held_open(monkeypatch):
    """Each replacement runs the next of these, and is refused. Once there are none, it goes through."""
    meanwhile, replace = [], Path.replace

    def refuse(draft, target):
        if meanwhile:
            meanwhile.pop()()
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(files.system, "NAME", "win32")
    monkeypatch.setattr(files, "_PAUSES_SECONDS", (0,) * 5)
    monkeypatch.setattr(Path, "replace", refuse)
    return meanwhile


@pytest.fixture
def plan(tmp_path):
    (path := tmp_path / "a.workdoc.md").write_text("# Old\n")
    return files.read_plan(path)


def test_a_write_outlasts_a_reader(plan, held_open):
    held_open += [lambda: None] * 3
    assert files.replace_plan(plan, parse("# New\n")) and plan.path.read_text() == "# New\n"
    held_open += [lambda: None] * 3
    assert files.replace_bytes(plan.path, b"# Newer\n") and plan.path.read_text() == "# Newer\n"


def test_what_the_holder_saves_meanwhile_wins(plan, held_open):
    held_open.append(lambda: plan.path.write_text("# Theirs\n"))
    assert not files.replace_plan(plan, parse("# New\n")) and plan.path.read_text() == "# Theirs\n"


def test_a_file_that_stays_open_gives_an_error_and_no_litter(plan, held_open):
    held_open += [lambda: None] * 10
    with pytest.raises(WorkspaceError, match="Access is denied; nothing was written"):
        files.replace_plan(plan, parse("# New\n"))
    assert list(plan.path.parent.iterdir()) == [plan.path] and plan.path.read_text() == "# Old\n"


def test_on_macos_a_path_is_spelled_as_the_disk_has_it(tmp_path, monkeypatch):
    (folder := files.real_path(tmp_path) / "Café").mkdir()
    (folder / "Plan.md").touch()

    def look_up(path):
        for each in (folder, folder / "Plan.md"):
            if files.folded(each) == files.folded(path):
                return each
        raise FileNotFoundError

    monkeypatch.setattr(files.system, "NAME", "darwin")
    monkeypatch.setattr(files, "_path_by_system", look_up)
    assert files.real_path(tmp_path / "CAFE\u0301/plan.md") == folder / "Plan.md"
    assert files.real_path(tmp_path / "café/New/File.md") == folder / "New/File.md"


@pytest.mark.parametrize(("system", "is_forbidden"), [("darwin", True), ("win32", True), ("linux", False)])
def test_a_protected_name_in_another_case_is_that_file_where_the_system_says_so(monkeypatch, system, is_forbidden):
    monkeypatch.setattr(files.system, "NAME", system)
    terms = terms_of(parse("## Files\n\n- Unchanged: `.env`, `Vendor/`\n"))
    assert list(map(Protection(terms, Path("/project")).forbids, [".ENV", "vendor/x.c"])) == [is_forbidden] * 2
