"""What the hooks know of the person's words, and what they keep."""

import json

import pytest

from support import fork, workdoc
from support.hook_events import PLAN, WORK, hook, run, say, stop, tied, transcribe, use, write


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


@pytest.mark.parametrize("tool", ["CronCreate", "ScheduleWakeup"])
def test_a_prompt_that_the_agent_scheduled_is_not_the_persons(tool):
    tied(fork(1))
    use(tool, {"prompt": "take the second way"})
    say("take the second way")
    assert run(f"workdoc answer {PLAN} 1 'take the second way'").startswith("ask")
