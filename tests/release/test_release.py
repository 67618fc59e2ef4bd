"""Whatever a release did, this tree does too. It may do more. `format1/` was recorded from commit cd5bebc."""

import json
import re
import shutil
from importlib import import_module
from pathlib import Path

import pytest

from release import observe
from release.record import read_stored
from release.scripts import SCRIPTS
from support import fork, program, workdoc
from workdoc_grammar.plan import parse

RELEASE = Path(__file__).parent / "format1"


def recorded(name):
    return json.loads((RELEASE / f"{name}.json").read_text("utf-8"))


def as_released(now, then):
    """`now` without the keys that were added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_released(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [as_released(*pair) for pair in zip(now, then, strict=True)]
    return now


def assert_keeps(now, then):
    assert as_released(now, then) == then


@pytest.mark.parametrize("part", [observe.command_line, observe.settings, observe.operations, observe.editors])
def test_no_command_flag_setting_operation_or_editor_command_is_gone(part):
    assert_keeps(part(), recorded("interfaces")[part.__name__])


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_plan_that_the_release_wrote_reads_the_same(name, tmp_path):
    then = recorded("readings")[name]
    if name in ("evidence", "stale"):
        # Corrected: the release said `continue`, though with no repository it could not check their protected file.
        then["gate"][""] = [1, "ask"]
    assert_keeps(read_stored(RELEASE, name, tmp_path), then)
    stored = (RELEASE / "plans" / f"{name}.txt").read_text("utf-8")
    assert parse(stored).text == (tmp_path / SCRIPTS[name].path).read_text("utf-8") == stored


@pytest.mark.parametrize("name", SCRIPTS)
def test_commands_exit_as_they_did_and_leave_the_same_states(name, tmp_path):
    program("git")
    assert observe.played(SCRIPTS[name], tmp_path) == recorded("played")[name]


def test_the_hook_that_the_release_installed_answers_as_it_did(tmp_path):
    now = {"open": observe.hook_reply(tmp_path, fork(1)), "settled": observe.hook_reply(tmp_path, "# Go")}
    assert_keeps(now, recorded("interfaces")["hook"])


async def test_the_server_answers_and_notifies_as_it_did(tmp_path):
    plan = (RELEASE / "plans" / "export.txt").read_text("utf-8")
    then = recorded("server")
    then["workdoc/save"]["version"] += 1  # Corrected: the release saved the room that a jump had made.
    assert_keeps(await observe.language_server(tmp_path, plan), then)


def test_settings_files_of_the_release_take_effect_with_no_warning(tmp_path, home):
    (home / ".config/workdoc").mkdir(parents=True)
    shutil.copy(RELEASE / "user.toml", home / ".config/workdoc/config.toml")
    shutil.copy(RELEASE / "project.toml", tmp_path / ".workdoc.toml")
    doctor = workdoc("doctor", cwd=tmp_path)
    assert (doctor.returncode, doctor.stderr) == (0, "")
    origins = dict(re.findall(r"^  ([\w.-]+) .*?([\w.]+)$", doctor.stdout, re.M))
    released = recorded("interfaces")["settings"]
    assert {origins[f"agent.{name.replace('_', '-')}"] for name in released["user"]} == {"config.toml"}
    assert {origins[key] for key in released["project"]} == {".workdoc.toml"}


def test_every_module_still_imports():
    assert all(import_module(name) for name in recorded("python")["modules"])


@pytest.mark.parametrize("module", recorded("python")["names"])
def test_public_names_are_called_as_they_were(module):
    then = recorded("python")["names"][module]
    assert_keeps({name: observe.python_name(module, name) for name in then}, then)
