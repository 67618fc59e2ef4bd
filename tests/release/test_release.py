"""Whatever a release did, this tree does too. It may do more. `format3.py` has the exceptions.

`format1/` was recorded from commit cd5bebc, and `format2/` from a8e0d7b. `record.py` says how.
"""

import json
import re
import shutil
from pathlib import Path

import pytest

from release import format3, library, observe
from release.record import stored, stored_names
from release.scripts import SCRIPTS, SCRIPTS_OF
from support import program, workdoc
from workdoc_grammar.plan import parse

HERE = Path(__file__).parent
RELEASES = list(SCRIPTS_OF)


def recorded(release, part):
    return json.loads((HERE / release / f"{part}.json").read_text("utf-8"))


def as_released(now, then):
    """`now` without the keys that were added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_released(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [as_released(*pair) for pair in zip(now, then, strict=True)]
    return now


def assert_keeps(now, then):
    assert as_released(now, then) == then


@pytest.fixture(autouse=True)
def _needs_git():
    program("git")


@pytest.mark.parametrize(("release", "name"), [(each, name) for each in RELEASES for name in stored_names(HERE / each)])
def test_every_stored_plan_opens_whole(release, name):
    text = stored(HERE / release, name)
    assert parse(text).text == text
    assert_keeps(library.contents(text), recorded(release, "contents")[name])


@pytest.mark.parametrize(("release", "name"), [(each, name) for each in RELEASES for name in SCRIPTS_OF[each]])
def test_a_plan_that_a_release_wrote_reads_the_same(release, name, tmp_path):
    then = recorded(release, "readings")[name]
    now = observe.stored_reading(HERE / release, name, tmp_path)
    format3.amend_reading(name, stored(HERE / release, name), then, now)
    assert_keeps(now, then)
    assert (tmp_path / SCRIPTS[name].path).read_bytes().decode() == stored(HERE / release, name)


@pytest.mark.parametrize("name", SCRIPTS)
def test_commands_exit_as_they_did_and_leave_the_same_states(name, tmp_path):
    now = observe.played(format3.as_it_is_typed_now(SCRIPTS[name]), tmp_path)
    for release in RELEASES:
        if name in SCRIPTS_OF[release]:
            assert_keeps(now, format3.amend_played(name, recorded(release, "played")[name]))


@pytest.mark.parametrize("part", observe.INTERFACES)
def test_no_command_flag_setting_operation_or_editor_command_is_gone(part, tmp_path):
    now = part(tmp_path)
    for release in RELEASES:
        assert_keeps(now, recorded(release, "interfaces")[part.__name__])


@pytest.mark.parametrize("release", RELEASES)
def test_settings_files_of_a_release_take_effect_with_no_warning(release, tmp_path, home):
    (home / ".config/workdoc").mkdir(parents=True)
    shutil.copy(HERE / release / "user.toml", home / ".config/workdoc/config.toml")
    shutil.copy(HERE / release / "project.toml", tmp_path / ".workdoc.toml")
    doctor = workdoc("doctor", cwd=tmp_path)
    assert (doctor.returncode, doctor.stderr) == (0, "")
    origins = dict(re.findall(r"^  ([\w.-]+) .*?([\w.]+)$", doctor.stdout, re.M))
    for key in recorded(release, "interfaces")["settings"]["defaults"]:
        is_the_users = key.startswith("agent.") and key != "agent.instructions"
        assert origins[key] == ("config.toml" if is_the_users else ".workdoc.toml")


@pytest.mark.parametrize("release", RELEASES)
async def test_the_server_answers_and_notifies_as_it_did(release, tmp_path):
    then = recorded(release, "server")
    then["workdoc/save"]["version"] += 1  # Corrected: the release saved the room that a jump had made.
    assert_keeps(await observe.language_server(tmp_path, stored(HERE / release, "export")), then)


async def test_the_server_takes_comments_and_verdicts_as_it_did(tmp_path):
    now = await observe.review_in_the_server(tmp_path, stored(HERE / "format2", "export"))
    assert_keeps(now, recorded("format2", "review"))


async def test_the_mcp_tools_take_and_give_what_they_did(tmp_path):
    assert_keeps(await observe.mcp_tools(tmp_path), recorded("format2", "mcp"))


@pytest.mark.parametrize("part", [observe.installed, observe.hook_replies])
def test_the_same_hooks_are_installed_and_reply_as_they_did(part, tmp_path):
    then = recorded("format2", "hooks")
    format3.amend_installed(then["installed"])
    format3.amend_hook_replies(then["hook_replies"])
    assert_keeps(part(tmp_path), then[part.__name__])


def test_public_python_names_are_called_as_they_were():
    then = recorded("format2", "names")
    assert_keeps({path: library.describe(path) for path in then}, then)
