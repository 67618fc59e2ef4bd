"""Which edits and commands are refused, or need the person's yes."""

import json
from pathlib import Path

import pytest

from support import fork, workdoc
from support.hook_events import PLAN, WORK, hook, run, say, tied, use, write
from workdoc_lsp.store.settings import user_settings_path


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


def test_only_the_person_closes_a_plan():
    tied(WORK)
    assert run(f"workdoc close {PLAN} --anyway fine").startswith("ask [workdoc] This command accepts the work")


def test_a_straight_quote_in_an_edit_finds_a_curly_one():
    tied(fork(1, "don’t hurry"))
    reply = use("Edit", {"file_path": PLAN, "old_string": "don't hurry", "new_string": ""})
    assert reply.startswith("ask") and "removes the user's words" in reply


@pytest.mark.parametrize("tool", ["PowerShell", "Monitor"])
def test_each_tool_that_runs_a_command_is_guarded(tool):
    tied(WORK)
    assert use(tool, {"command": f"workdoc approve {PLAN}"}).startswith("ask")


@pytest.mark.parametrize("wrap", [str, lambda patch: {"input": patch}, lambda patch: json.dumps({"patch": patch})])
def test_copilots_patches_are_held_in_each_form_and_so_is_a_subagents_subagent(wrap):
    tied(fork(1))
    patch = wrap("*** Begin Patch\n*** Add File: job.py\n+pass\n*** End Patch")
    for name, parent in (("child", "one"), ("grandchild", "child")):
        event = {"sessionId": name, "parentAgentId": parent, "timestamp": 1, "cwd": str(Path.cwd())}
        reply = workdoc("hook", stdin=json.dumps(event | {"toolName": "apply_patch", "toolArgs": patch})).stdout
        assert json.loads(reply)["permissionDecision"] == "deny"
