"""A bad file gets one line with its name and the cause. The others are still checked, and nothing is written."""

import os
import subprocess

import pytest

from support import WORKDOC, fork, program, workdoc

FIXABLE = fork(1, "B") + fork(2).replace("#### Input\n\n", "")


@pytest.fixture(autouse=True)
def good(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "good.md").write_text(FIXABLE, "utf-8")
    yield
    assert (tmp_path / "good.md").read_text("utf-8") == FIXABLE


def assert_one_line(result, name, cause):
    [line] = result.stderr.splitlines()
    assert f"{name}: " in line
    assert cause in line
    assert result.returncode == 2


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("bad.md", lambda path: None, "No such file"),
        ("bad.plan.md", lambda path: path.write_bytes(b"# Plan\ncaf\xe9"), "not UTF-8 (line 2)"),
        ("bad.plan.md", lambda path: path.write_text("# Plan", "utf-16-le"), "not UTF-8"),
        ("bad.md", lambda path: path.write_bytes(b"a" * 10_000_001), "10 MB"),
        ("bad.md", lambda path: os.mkfifo(path), "not a file"),
        ("loop/bad.md", lambda path: path.parent.symlink_to("loop"), "symbolic links"),
    ],
    ids=["missing", "latin-1", "utf-16", "huge", "pipe", "loop"],
)
def test_a_file_that_cannot_be_read(tmp_path, name, make, cause):
    make(tmp_path / name)
    for command in ("check", "status"):
        result = workdoc(command, name, "good.md")
        assert_one_line(result, name, cause)
        assert "good.md" in result.stdout
    assert_one_line(workdoc("pass", name), name, cause)
    assert "Nothing was fixed" in workdoc("check", "--fix", "good.md", name).stderr


@pytest.mark.parametrize(("name", "mode"), [("sub/a.md", 0), ("sub", 0), ("sub", 0o400)])
def test_no_permission(tmp_path, name, mode):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub/a.md").touch()
    # Root reads everything, until it gives up the capabilities to.
    as_user = [] if os.geteuid() else [program("setpriv"), "--bounding-set=-dac_override,-dac_read_search"]
    (tmp_path / name).chmod(mode)
    result = subprocess.run([*as_user, WORKDOC, "check"], capture_output=True, encoding="utf-8")
    (tmp_path / name).chmod(0o700)
    assert_one_line(result, "sub/a.md" if mode else name, "Permission denied")
    assert "good.md" in result.stdout


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (b"include = [", "not valid TOML"),
        (b"\xff", "not UTF-8"),
        (b'include = "plans"', "include must be a list of strings"),
        (b'exclude = ["!"]', "include or exclude"),
        (b'exclude = ["[z-a]"]', "include or exclude"),
        (b"rules = 1", "rules must be a table"),
        (b'rules.contradiction = "loud"', "rules.contradiction must be one of"),
    ],
)
def test_bad_project_settings(tmp_path, settings, cause):
    (tmp_path / ".workdoc.toml").write_bytes(settings)
    result = workdoc("check")
    assert_one_line(result, ".workdoc.toml", cause)
    assert "good.md" in result.stdout
    assert_one_line(workdoc("pass", "good.md"), ".workdoc.toml", cause)
    assert workdoc("check", "--fix").returncode == 2


@pytest.mark.parametrize(("settings", "cause"), [("[agent", "not valid TOML"), ('agent.backend = "x"', "one of")])
def test_bad_user_settings(settings, cause):
    from workdoc_lsp.store.settings import user_settings_path

    user_settings_path().parent.mkdir(parents=True)
    user_settings_path().write_text(settings)
    assert_one_line(workdoc("pass", "good.md"), "config.toml", cause)


@pytest.mark.parametrize("key", ["colour", "rules.nonsense", "agent.backend"])
def test_a_setting_that_a_project_cannot_have_is_only_a_warning(tmp_path, key):
    (tmp_path / ".workdoc.toml").write_text(f'{key} = "off"')
    result = workdoc("status")
    [line] = result.stderr.splitlines()
    assert (result.returncode, key in line, line.endswith("ignored")) == (0, True, True)
