"""What an agent is told as it starts and stops."""

from pathlib import Path

from support import fork, workdoc
from support.hook_events import PLAN, WORK, hook, run, stop, tied, write


def test_it_is_reminded_once_and_never_on_the_persons_turn():
    tied(WORK)
    assert not stop()
    workdoc("approve", PLAN)
    run(f"workdoc gate {PLAN}")
    assert "1. Edit app.py" in stop() and not stop()
    hook("UserPromptSubmit", prompt="What is the time?")
    assert not stop()


def test_a_turn_that_another_has_followed_ends_with_no_reminder():
    tied(WORK)
    workdoc("approve", PLAN)
    run(f"workdoc gate {PLAN}")
    for turn in "12":
        hook("UserPromptSubmit", prompt="Go on", turn_id=turn)
    hook("UserPromptSubmit", prompt="Look into it", turn_id="3", agent_id="helper")
    assert not hook("Stop", turn_id="1")
    assert "1. Edit app.py" in hook("Stop", turn_id="2")["reason"]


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
