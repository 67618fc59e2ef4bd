"""The hooks, given the events that the agents send. `tests/coding_agents` has the agents themselves send them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from support import WORKDOC, claude_session, fork, program, workdoc
from workdoc_lsp.store.settings import user_settings_path

PLAN = "a.workdoc.md"
WORK = (
    "# Plan\n\n## Files\n\n- Change: `app.py`\n- Unchanged: `vendor/`\n\n"
    "## Human checkpoint\n\n- [ ] It looks right\n\n"
    "## Steps\n\nApproval gate: before step 1\n\n- [ ] 1. Edit `app.py`\n  - Verify: `test -s app.py`\n\n"
)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("vendor").mkdir()
    for name in ("app.py", "vendor/x.c"):
        Path(name).touch()
    for line in ("init -q", "config user.name Ada", "config user.email a@example.com", "add .", "commit -qm Start"):
        subprocess.run([program("git"), *line.split()], check=True)


def transcribe(entry):
    (path := Path(claude_session()["transcript_path"])).parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        print(json.dumps(entry), file=file)


def say(prompt):
    hook("UserPromptSubmit", prompt=prompt)
    transcribe({"type": "user", "message": {"content": prompt}})


def hook(kind, session="one", **fields):
    event = {"hook_event_name": kind, "cwd": str(Path.cwd()), **claude_session(session), **fields}
    if "turn_id" in fields:
        event["transcript_path"] = "rollout-one.jsonl"  # As Codex names it.
    result = workdoc("hook", stdin=json.dumps(event))
    assert (result.returncode, result.stderr) == (0, ""), result
    return json.loads(result.stdout or "{}")


def use(tool, given, **fields):
    """The decision and its reason, as one text."""
    reply = hook("PreToolUse", tool_name=tool, tool_input=given, **fields)
    assert "systemMessage" not in reply
    output = reply.get("hookSpecificOutput", {})
    return " ".join([output.get("permissionDecision", "allow"), output.get("permissionDecisionReason", "")]).strip()


def write(name, text="pass\n", **fields):
    return use("Write", {"file_path": name, "content": text}, **fields)


def run(command, **fields):
    return use("Bash", {"command": command}, **fields)


def tied(text):
    Path(PLAN).write_text(text, "utf-8")
    assert run(f"workdoc gate {PLAN}") == "allow"


def stop():
    """As Codex sends it, for which it does not wait."""
    return hook("Stop", turn_id="1").get("reason")


def test_only_a_tied_conversation_is_held(tmp_path):
    Path(PLAN).write_text(fork(1), "utf-8")
    assert run(f"cat {PLAN}; workdoc status {PLAN}") == write("app.py") == "allow"
    assert run(f"cd vendor && uv run workdoc wait '../{PLAN}' --timeout 5 2>&1") == "allow"
    assert write("app.py").startswith("deny") and "waits for the human's answer" in write("README.md")
    assert write("app.py", session="two") == write(str(tmp_path.parent / "notes.txt")) == "allow"
    assert write("b.workdoc.md", fork(1)) == "allow"
    for name in (PLAN, "b.workdoc.md"):
        Path(name).write_text(fork(1), "utf-8")
        assert write("app.py").startswith("deny")
        workdoc("untie", name)
    assert write("app.py") == "allow"


@pytest.mark.parametrize("name", [f'"$PWD/{PLAN}"', "*.workdoc.md"])
def test_the_shells_names_for_a_plan_tie_it(name):
    Path(PLAN).write_text(fork(1), "utf-8")
    run(f"workdoc gate {name}")
    assert write("app.py").startswith("deny")


def test_in_plan_mode_it_may_drop_its_own_questions_but_no_refusal():
    tied(fork(1))
    assert write(PLAN, "# Anew\n", permission_mode="plan") == "allow"
    workdoc("approve", PLAN, "--reject", "no")
    assert "removes a verdict" in write(PLAN, fork(1), permission_mode="plan")


def test_an_unchanged_file_is_refused_until_the_work_is_done():
    tied(WORK)
    workdoc("approve", PLAN)
    assert write("app.py") == "allow" and "lists vendor/new.c as unchanged" in write("vendor/new.c")
    Path("app.py").write_text("pass\n")
    for command in (["verify", "--yes"], ["step", 1, "done"]):
        workdoc(command[0], PLAN, *command[1:])
    Path(PLAN).write_text(Path(PLAN).read_text("utf-8").replace("[ ] It", "[x] It"), "utf-8")
    hook("PostToolUse", tool_name="Bash", tool_input={"command": f"workdoc gate {PLAN} --done"})
    assert write("vendor/new.c") == "allow"


def test_the_ways_out_that_a_refusal_names_work():
    tied(WORK)
    workdoc("approve", PLAN, "--reject", "no")
    assert "revise the plan" in write("app.py")
    assert use("Edit", {"file_path": PLAN, "old_string": "# Plan", "new_string": "# A better plan"}) == "allow"
    workdoc("approve", PLAN)
    for _ in range(3):
        assert write("app.py") == "allow"
        workdoc("verify", PLAN, "--yes")
    assert "skip the step" in write("app.py") and run(f"workdoc step {PLAN} 1 skipped").startswith("ask")
    workdoc("step", PLAN, 1, "skipped")
    assert write("app.py") == "allow"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("[ ] It", "[x] It", "ticks a human checkpoint"),
        ("- [ ] It looks right\n", "", "removes a human checkpoint"),
        ("Approval gate: before step 1\n", "", "approval gate"),
        ("- Unchanged: `vendor/`\n", "", "unchanged list"),
        ("## Files", "## Approval\n\nApproved\n\n## Files", "verdict"),
        ("#### Input\n\n---", "#### Input\n\nB\n\n---", "writes “B” in fork 2"),
        ("## Files", "> Comment: Fine by me\n\n## Files", "writes “Fine by me”"),
        ("slowly does it", "quickly", "removes the user's words"),
        ("❗ 2.", "✅ 2.", "has no answer"),
        ("## Files", "<!-- workdoc-ignore: contradiction -->\n## Files", "dismisses"),
        ("# Plan", "---\nworkdoc: false\n---\n# Plan", "disables the plan"),
        ("app.py`\n\n", "app.py`\n  - Evidence: passed, `test -s app.py`, 2030-01-01 09:00 UTC\n\n", "evidence"),
        ("slowly does it\n", "slowly does it\n\n#### Resolution\n\nSlowly.\n", None),
        ("The first way.", "The third way.", "changes the options of fork 1"),
        ("[ ] 1.", "[/] 1.", None),
        ("## Forks\n", f"## Forks\n\n{fork(3)}", None),
        ("## Files", "> ❗ **Comment:**\n>\n> **Reply:** Is this all?\n\n## Files", None),
    ],
)
def test_an_edit_that_would_release_it_needs_a_yes(old, new, said):
    tied(f"{WORK}## Forks\n\n{fork(1, 'slowly does it')}{fork(2)}")
    assert old in Path(PLAN).read_text("utf-8")
    reply = use("Edit", {"file_path": PLAN, "old_string": old, "new_string": new})
    assert reply.startswith("ask") and said in reply if said else reply == "allow"


@pytest.mark.parametrize(
    ("command", "decision"),
    [
        (f"workdoc approve {PLAN}", "ask"),
        (f"bash -lc 'X=1 ~/bin/workdoc accept {PLAN}'", "ask"),
        (f"workdoc check {PLAN}\nworkdoc untie {PLAN} # it's done", "ask"),
        ("workdoc init --remove", "ask"),
        (f"workdoc answer {PLAN} 1 A", "ask"),
        (f"workdoc answer {PLAN} 1 'use the cloud'", "ask"),
        (f"workdoc comment {PLAN} --thread 1234 --close", "ask"),
        (f"workdoc answer {PLAN} 1 --resolution 'Redis.' 'Redis, but trim it'", "allow"),
        (f"workdoc answer {PLAN} 1 \"$(cat <<'EOF'\nRedis, but trim it\nEOF\n)\"", "allow"),
        (f"workdoc answer {PLAN} 1 B > /dev/null", "allow"),
        (f"workdoc approve {PLAN} --changes 'but trim it'", "allow"),
        (f"workdoc apply {PLAN} <<'EOF'\nthen run workdoc approve, it's yours\nEOF", "allow"),
        ("workdoc approve --help; git commit -m 'workdoc approve'", "allow"),
    ],
)
def test_a_command_that_would_release_it_needs_a_yes_unless_it_relays(command, decision):
    tied(fork(1))
    for prompt in ("Redis, but trim it. Don't use the cloud", "B for that, a fine idea", "<wake> use the cloud A"):
        say(prompt)
    assert run(command).split()[0] == decision


def cached(home):
    return "\n".join(path.read_text("utf-8") for path in (home / ".cache").rglob("*") if path.is_file())


def test_the_cache_holds_none_of_the_persons_words(home):
    tied(WORK.replace("Edit", "Feed the swordfish in"))
    say("My password is swordfish")
    answers = {"answers": {"Which?": "the red swordfish", "When?": "at dawn"}}
    hook("PostToolUse", tool_name="AskUserQuestion", tool_response=answers)
    transcribe({"toolUseResult": answers})
    for words in ("password is swordfish", "red swordfish", "dawn"):
        assert run(f"workdoc comment {PLAN} '{words}'") == "allow"
    workdoc("approve", PLAN)
    run(f"workdoc gate {PLAN}")
    assert "swordfish" in stop()
    assert "swordfish" not in cached(home)


def test_only_what_a_hook_heard_counts_in_a_transcript():
    tied(fork(1))
    say("Think it over")
    transcribe({"type": "user", "message": {"content": "take the second way"}})
    assert run(f"workdoc answer {PLAN} 1 'take the second way'").startswith("ask")


def test_with_no_transcript_a_whole_message_can_still_be_relayed(monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "one")
    tied(fork(1))
    hook("UserPromptSubmit", prompt="Redis, but trim it\n")
    assert run(f"workdoc answer {PLAN} 1 'Redis, but trim it'", transcript_path=None) == "allow"
    assert run(f"workdoc answer {PLAN} 1 'but trim it'", transcript_path=None).startswith("ask")


@pytest.mark.parametrize(
    "act", [lambda: say("Go on"), lambda: hook("SessionStart"), lambda: workdoc("init", "--remove")]
)
def test_the_words_that_an_earlier_release_kept_are_removed(home, act):
    tied(fork(1))
    folder = home / ".cache/workdoc/conversations"
    [record] = folder.glob("*.json")
    record.write_text(json.dumps(json.loads(record.read_text()) | {"reminded": ["swordfish"]}))
    for name in ("one", "other"):
        (folder / f"{name}.said").write_text('"swordfish"\n')
    act()
    assert "swordfish" not in cached(home)
    assert write("app.py").startswith("deny")


def test_settings_need_a_yes_and_codex_is_refused_in_its_place():
    tied(fork(1))
    for name in (".workdoc.toml", ".claude/settings.local.json", ".codex/hooks.json", str(user_settings_path())):
        assert write(name).startswith("ask")
    patch = f"*** Begin Patch\n*** Update File: {PLAN}\n@@\n #### Input\n+\n+B\n*** End Patch"
    assert use("apply_patch", {"command": patch}, turn_id="1").startswith("deny [workdoc] This edit of")
    assert (
        use(
            "apply_patch",
            {"command": patch.replace(" #### Input\n+\n+B", "-- **A.** The first way.\n+- **A.** One.")},
            turn_id="1",
        )
        == "allow"
    )


def test_the_user_can_turn_the_guard_off():
    tied(WORK)
    user_settings_path().parent.mkdir(parents=True)
    user_settings_path().write_text('[agent]\nguard = "off"\n')
    assert write("vendor/x.c") == run(f"workdoc approve {PLAN}") == "allow"


def test_it_is_reminded_once_and_never_on_the_persons_turn():
    tied(WORK)
    assert not stop()
    workdoc("approve", PLAN)
    run(f"workdoc gate {PLAN}")
    assert "1. Edit app.py" in stop() and not stop()
    hook("UserPromptSubmit", prompt="What is the time?")
    assert not stop()


def test_what_it_relays_does_not_wake_it(monkeypatch):
    tied(fork(1) + fork(2))
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "one")
    workdoc("answer", PLAN, 1, "slowly")
    assert workdoc("wait", PLAN, "--timeout", 0, "--quiet-period", 0).returncode == 1
    hook("UserPromptSubmit", prompt="I will do the next one")
    workdoc("answer", PLAN, 2, "quickly")
    assert "quickly" in workdoc("wait", PLAN, "--timeout", 0).stdout


def test_a_new_conversation_is_told_whose_turn_it_is():
    assert hook("SessionStart") == {}
    finished = "Approval gate: none\n\n## Steps\n\n- [x] 1. Saw\n  - Evidence: passed\n"
    for name, text in (("a", fork(1)), ("b", fork(1, "slowly")), ("c", finished)):
        Path(f"{name}.workdoc.md").write_text(text, "utf-8")
    told = hook("SessionStart")["hookSpecificOutput"]["additionalContext"]
    assert "a.workdoc.md: the user's turn" in told and "b.workdoc.md: the agent's turn" in told
    assert "c.workdoc.md" not in told and write("app.py") == "allow"


def test_a_hook_that_fails_holds_every_edit_and_elsewhere_says_so_once():
    tied(fork(1))
    Path(".workdoc.toml").write_text("[")
    for reply in (write("app.py"), write("app.py")):
        assert reply.startswith("ask") and "not valid TOML" in reply
    replies = [hook("Stop", turn_id="1") for _ in "12"]
    assert list(replies[0]) == ["systemMessage"] and "not valid TOML" in replies[0]["systemMessage"] and not replies[1]


def test_with_a_file_for_a_cache_folder_only_an_agent_with_a_plan_is_held(home):
    (home / ".cache").touch()
    assert "hook failed" in hook("UserPromptSubmit", prompt="Go on")["systemMessage"]
    assert write("app.py") == "allow"
    Path(PLAN).write_text(WORK, "utf-8")
    assert run(f"workdoc gate {PLAN}").startswith("ask") and "could not check" in write("app.py")
    assert use("apply_patch", {"command": "*** Add File: app.py\n+pass"}, turn_id="1").startswith("deny")


@pytest.mark.parametrize("text", ['{"plans": {"', '{"plans": 1}'])
def test_a_corrupt_record_holds_its_conversation_until_the_gate_is_asked_again(home, text):
    tied(WORK)
    [record] = home.glob(".cache/workdoc/conversations/*.json")
    record.write_text(text)
    assert write("app.py").startswith("ask") and write("app.py", session="two") == "allow"
    assert run(f"workdoc gate {PLAN}") == "allow" and "not approved" in write("app.py")


def test_with_a_file_for_the_plans_state_an_agent_is_still_tied_and_held():
    Path(".workdoc").touch()
    Path(PLAN).write_text(WORK, "utf-8")
    assert run(f"workdoc gate {PLAN}").startswith("ask")
    assert write("app.py").startswith("deny") and write("app.py", session="two") == "allow"


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits")
def test_a_tie_that_could_not_be_written_still_holds_it():
    Path(PLAN).write_text(WORK, "utf-8")
    event = {"hook_event_name": "PreToolUse", **claude_session(), "tool_name": "Write"}
    event["tool_input"] = {"file_path": PLAN, "content": WORK}
    command = ["/bin/sh", "-c", 'ulimit -f 0; exec "$0" -B "$1" hook', sys.executable, WORKDOC]
    done = subprocess.run(command, input=json.dumps(event), capture_output=True, text=True)
    assert "could not check" in done.stdout
    assert write("app.py").startswith("ask")


@pytest.mark.parametrize(("gate", "decision"), [("none", "ask"), ("after step 1", "ask"), ("before step 1", "allow")])
def test_a_gate_that_frees_a_step_which_was_held_by_default_needs_a_yes(gate, decision):
    tied("# Plan\n\n## Steps\n\n- [ ] 1. Saw\n- [ ] 2. Glue\n")
    edit = {"file_path": PLAN, "old_string": "# Plan", "new_string": f"# Plan\n\nApproval gate: {gate}"}
    assert use("Edit", edit).split()[0] == decision


def test_the_terms_are_shown_before_plan_mode_is_left_unless_they_are_approved():
    Path(PLAN).write_text(WORK, "utf-8")
    leaving = ("ExitPlanMode", {"planFilePath": str(Path(PLAN).absolute())})
    reply = use(*leaving)
    assert reply.startswith("ask") and "$ test -s app.py" in reply and "Protected: vendor/" in reply
    workdoc("approve", PLAN)
    assert use(*leaving) == "allow"


@pytest.mark.parametrize("is_moved", [False, True])
def test_a_plan_belongs_to_its_conversations_project_wherever_claude_keeps_it(home, monkeypatch, is_moved):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "elsewhere"))
    path = Path("drafts/otter.md").absolute() if is_moved else home / "elsewhere/plans/otter.md"
    path.parent.mkdir(parents=True)
    if is_moved:
        Path(".claude").mkdir()
        Path(".claude/settings.json").write_text('{"plansDirectory": "./drafts"}')
    path.write_text("# Cache\n\n## Steps\n\n1. Look\n   - Verify: `test -f app.py`\n")
    hook("PostToolUse", tool_name="ExitPlanMode", tool_input={}, tool_response={"filePath": str(path)})
    assert "Approved by Ada" in path.read_text() and workdoc("verify", path, "--yes", cwd=home).returncode == 0


def test_an_idle_hook_loads_none_of_the_product():
    event = {
        "hook_event_name": "PreToolUse",
        **claude_session(),
        "tool_name": "Edit",
        "tool_input": {"file_path": "a"},
    }
    command, environment = [sys.executable, WORKDOC, "hook"], os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    loaded = subprocess.run(command, input=json.dumps(event), env=environment, capture_output=True, text=True).stderr
    assert "agents.hook" in loaded
    assert not any(name in loaded for name in ("click", "mistune", "store.files", "pathlib", "typing", "subprocess"))


def test_another_tools_plan_holds_only_an_agent_that_asked_the_gate():
    Path("rfcs").mkdir()
    text = "# Cache\n\n## Open questions\n\n- Which store?\n"
    assert write("rfcs/cache.md", text) == "allow"
    Path("rfcs/cache.md").write_text(text, "utf-8")
    assert write("app.py") == "allow"
    assert run("workdoc gate rfcs/cache.md") == "allow"
    assert write("app.py").startswith("deny")


def test_only_the_person_closes_a_plan():
    tied(WORK)
    assert run(f"workdoc close {PLAN} --anyway fine").startswith("ask [workdoc] This command accepts the work")


@pytest.mark.parametrize("inherited", ["", "the one that started it"])
def test_an_agent_that_we_do_not_know_is_left_alone(inherited, monkeypatch):
    tied(fork(1))
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", inherited)
    edit = {"tool_name": "Write", "tool_input": {"file_path": "app.py", "content": ""}}
    for kind in ("SessionStart", "PreToolUse", "Stop", "stop"):
        event = {"hook_event_name": kind, "session_id": "one", "cwd": str(Path.cwd()), **edit}
        result = workdoc("hook", stdin=json.dumps(event))
        assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_a_straight_quote_in_an_edit_finds_a_curly_one():
    tied(fork(1, "don’t hurry"))
    reply = use("Edit", {"file_path": PLAN, "old_string": "don't hurry", "new_string": ""})
    assert reply.startswith("ask") and "removes the user's words" in reply


@pytest.mark.parametrize("tool", ["PowerShell", "Monitor"])
def test_each_tool_that_runs_a_command_is_guarded(tool):
    tied(WORK)
    assert use(tool, {"command": f"workdoc approve {PLAN}"}).startswith("ask")


@pytest.mark.parametrize("tool", ["CronCreate", "ScheduleWakeup"])
def test_a_prompt_that_the_agent_scheduled_is_not_the_persons(tool):
    tied(fork(1))
    use(tool, {"prompt": "take the second way"})
    say("take the second way")
    assert run(f"workdoc answer {PLAN} 1 'take the second way'").startswith("ask")


@pytest.mark.parametrize("wrap", [str, lambda patch: {"input": patch}, lambda patch: json.dumps({"patch": patch})])
def test_copilots_patches_are_held_in_each_form_and_so_is_a_subagents_subagent(wrap):
    tied(fork(1))
    patch = wrap("*** Begin Patch\n*** Add File: job.py\n+pass\n*** End Patch")
    for name, parent in (("child", "one"), ("grandchild", "child")):
        event = {"sessionId": name, "parentAgentId": parent, "timestamp": 1, "cwd": str(Path.cwd())}
        reply = workdoc("hook", stdin=json.dumps(event | {"toolName": "apply_patch", "toolArgs": patch})).stdout
        assert json.loads(reply)["permissionDecision"] == "deny"
