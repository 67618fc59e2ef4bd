"""What a coding agent uses: answer, reopen, init, hook, doctor and the skill. Also shell completion."""

import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support import ROOT, WORKDOC, claude_session, fork, program, unsealed, workdoc
from support.messages_api import KEY, messages_api
from workdoc_lsp.store.settings import user_settings_path

SKILL = (ROOT / "lsp/workdoc_lsp/agents/SKILL.md").read_text("utf-8")
HOOK = {"matcher": "ExitPlanMode", "hooks": [{"type": "command", "command": "workdoc hook"}]}
QUESTIONS = "# Cache\n\n## Open questions\n\n- Which region?\n"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, "utf-8")
    return Path(name)


def succeeds(*arguments, **keywords):
    result = workdoc(*arguments, **keywords)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def forks(path):
    return json.loads(succeeds("status", path, "--format", "json"))[0]["forks"]


def states(path):
    return [(found["state"], found["choice"]) for found in forks(path)]


def test_chat_answers_settles_adds_and_reopens():
    plan = write("a.workdoc.md", fork(1) + fork(2) + "## Notes\n\nMine.\n")
    assert succeeds("answer", plan, 1, "# Cheap\n```") == "Fork 1 is answered.\n"
    succeeds("answer", plan, 2, "the second, I think", "--resolution", "The second way.", "--choice", "B")
    assert succeeds("answer", plan, "--new", "Which region?", "Europe only") == "Fork 3 is settled.\n"
    assert states(plan) == [("answered", None), ("settled", "B"), ("settled", None)]
    succeeds("reopen", plan, 2)
    assert states(plan)[1] == ("open", None)
    text = unsealed(plan.read_text("utf-8"))
    assert "the second, I think" in text and "**B.** The second way.\n\n#### Input" in text and "Mine." in text


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["answer", 9, "A"], 1, "no fork 9"),
        (["answer", 2, "B"], 1, "reopen it first"),
        (["answer", 1, " "], 1, "empty"),
        (["answer", 1, "A", "--resolution", "Fast.", "--choice", "B"], 1, "the human chose A"),
        (["answer", 1, "two", "words"], 2, "in quotes"),
        (["reopen", 1], 1, "not settled"),
    ],
)
def test_a_refusal_writes_nothing(arguments, status, said):
    plan = write("a.workdoc.md", text := fork(1) + fork(2, "A", marker="✅", resolution="**A.** Yes."))
    result = workdoc(arguments[0], plan, *arguments[1:])
    assert (result.returncode, plan.read_text("utf-8")) == (status, text) and said in result.stderr


def test_answers_given_at_once_all_land():
    plan = write("a.workdoc.md", "".join(map(fork, range(1, 5))))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: succeeds("answer", plan, number, "B", "--resolution", "Fast."), range(1, 5)))
    assert states(plan) == [("settled", "B")] * 4


def test_the_old_single_hook_holds_nothing_and_doctor_says_to_run_init():
    write(Path(".claude/settings.json"), json.dumps({"hooks": {"PreToolUse": [HOOK]}}))
    event = {"hook_event_name": "PreToolUse", "tool_name": "ExitPlanMode", "tool_input": {"plan": fork(1)}}
    event |= claude_session()
    assert succeeds("hook", stdin=json.dumps(event)) == ""
    assert "the hooks for Claude Code: differs from this version's; `workdoc init`" in " ".join(
        succeeds("doctor").split()
    )


def test_the_hook_lets_pass_what_it_does_not_understand():
    event = {"hook_event_name": "PreToolUse", "tool_name": "ExitPlanMode", "tool_input": {"plan": fork(1)}}
    event |= claude_session()
    odd = [{"tool_name": "Bash"}, {"hook_event_name": "PostToolUse"}, {"tool_input": {"plan": 7}}]
    for garbage in ["", "\0{", "[]", *(json.dumps(event | change) for change in odd)]:
        result = workdoc("hook", stdin=garbage)
        assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_init_merges_can_run_twice_and_can_be_undone():
    mine = {"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}
    original = {"env": {"A": "é\ud800"}, "hooks": {"PreToolUse": [mine]}}
    settings = write(".claude/settings.json", json.dumps(original))
    assert succeeds("init").count("Added") == 5
    merged = settings.read_bytes()
    assert json.loads(merged)["env"] == original["env"] and json.loads(merged)["hooks"]["PreToolUse"][0] == mine
    assert succeeds("init").count("Already there") == 5 and settings.read_bytes() == merged
    edited = write(".agents/skills/workdoc/SKILL.md", "Mine.")
    assert "Left alone" in succeeds("init") and edited.read_text("utf-8") == "Mine."
    succeeds("init", "--force")
    assert edited.read_text("utf-8") == Path(".claude/skills/workdoc/SKILL.md").read_text("utf-8") == SKILL
    assert succeeds("init", "--remove").count("Removed") == 5 and json.loads(settings.read_bytes()) == original
    assert sorted(map(str, Path().rglob("*"))) == [".claude", str(settings), ".git"]


def test_init_upgrades_what_the_release_installed_in_claudes_own_folder(home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(folder := home / "elsewhere"))
    settings = write(folder / "settings.json", json.dumps({"hooks": {"PreToolUse": [HOOK]}}))
    skill = write(folder / "skills/workdoc/SKILL.md", (ROOT / "tests/release/format1/skill.txt").read_text("utf-8"))
    assert succeeds("init", "--user").count("Upgraded") == 2 and skill.read_text("utf-8") == SKILL
    hooks = json.loads(settings.read_text("utf-8"))["hooks"]
    assert (
        HOOK not in hooks["PreToolUse"] and [each["matcher"] for each in hooks["PreToolUse"]].count("ExitPlanMode") == 1
    )
    assert "Stop" in hooks and not (home / ".claude").exists()


@pytest.mark.parametrize("text", ['{"hooks": ', '{"hooks": {"PreToolUse": "x"}}'])
def test_bad_agent_settings_stop_init_but_not_doctor(text):
    settings = write(".claude/settings.json", text)
    result = workdoc("init")
    assert result.returncode == 2 and "mend it" in result.stderr
    assert settings.read_text("utf-8") == text and not Path(".agents").exists()
    assert "mend it" in succeeds("doctor")


def test_doctor_gives_origins_shows_no_key_and_sends_nothing(monkeypatch, home):
    config = write(user_settings_path(), f'[agent]\ntimeout = 7\ncommand = ["ask", "{KEY}"]\n')
    write(".workdoc.toml", 'exclude = ["old/"]\n')
    succeeds("init", "--user")
    write(home / ".agents/skills/workdoc/SKILL.md", "Older.")
    with messages_api() as api:
        for name, value in api.environment.items():
            monkeypatch.setenv(name, value)
        output = succeeds("doctor")
        assert not api.calls
    assert KEY not in output and "anthropic, because agent.backend is auto" in output and api.host in output
    for line in (f"agent.timeout 7 {config}", 'exclude ["old/"] .workdoc.toml', 'agent.on-save "ask" default'):
        assert line in " ".join(output.split())
    assert "`workdoc init --user --force`" in output


@pytest.mark.parametrize(
    ("settings", "said"),
    [('backend = "anthropic"', "no credentials"), ('backend = "command"\ncommand = ["no-such-tool"]', "not on PATH")],
)
def test_doctor_fails_where_the_backend_could_not_run(settings, said):
    write(user_settings_path(), f"[agent]\n{settings}\n")
    result = workdoc("doctor")
    assert result.returncode == 1 and said in result.stdout


def test_completion_in_bash():
    script = """eval "$(workdoc completion bash)"
    function=$(complete -p workdoc | sed 's/.*-F \\([^ ]*\\).*/\\1/')
    try() { COMP_WORDS=(workdoc "$@"); COMP_CWORD=$#; COMPREPLY=(); $function workdoc; echo "${COMPREPLY[*]}"; }
    try wat; try check --format g; try watch --q"""
    environment = os.environ | {"PATH": f"{Path(WORKDOC).parent}{os.pathsep}{os.environ['PATH']}"}
    result = subprocess.run([program("bash"), "-c", script], env=environment, capture_output=True, text=True)
    assert result.stdout.split() == ["watch", "github", "--quiet-period"], result.stderr


def test_the_examples_in_the_skill_apply():
    example = re.search(r"```markdown\n(.*?)```", SKILL, re.S)[1].replace("#### Input\n", "#### Input\n\nB\n")
    plan = write("a.workdoc.md", f"# Jobs\n\n## Forks\n\n{example}\n{fork(3, 'How slow?')}{fork(4, 'Depends')}")
    found = [json.JSONDecoder().raw_decode(SKILL, start.start())[0] for start in re.finditer(r'\{"op":', SKILL)]
    assert {operation["op"] for operation in found} >= {"settle", "reply", "hold", "ask", "add_step"}
    words = iter(range(100))

    def apply(plan, operations):
        given = json.dumps({"operations": operations}, ensure_ascii=False)
        return succeeds("apply", plan, stdin=re.sub("…", lambda _: f"Words {next(words)}", given))

    *planning, amendment = found
    apply(plan, planning)
    assert [state for state, _ in states(plan)] == ["settled", "open", "working", "open"]
    succeeds("approve", approved := write("b.workdoc.md", "# Jobs\n\n## Steps\n\n- [ ] 1. Saw\n"))
    assert "Proposed" in apply(approved, [amendment])


def test_a_plain_answer_said_twice_still_binds_and_a_decision_is_recorded_once(tmp_path):
    export = tmp_path / "twice.workdoc.md"
    export.write_text(fork(5, "B"), encoding="utf-8")
    assert "the human chose B" in workdoc("answer", export, 5, "b", "--resolution", "Poll.", "--choice", "A").stderr
    results = [workdoc("answer", export, "--new", "Which region?", region) for region in ("Europe", "Asia")]
    assert [done.returncode for done in results] == [0, 1]
    assert "Asia" not in export.read_text("utf-8")
