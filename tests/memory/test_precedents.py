"""The next plan starts from earlier decisions, and can supersede one."""

from pathlib import Path

import pytest
from lsprotocol import types

from support import sh, workdoc
from support.history import (
    DECISION,
    OLD,
    apply,
    carry_out,
    clash_with_queue,
    decide_on_queue,
    plan,
    succeeds,
    supersede_queue,
    why,
    write,
)

NEW = "plans/faster.workdoc.md"
CITED = f"{OLD}:5 (the person's, "
UNRELATED = plan("Colours", "Which shade?", ["Red.", "Blue."], "a.txt")


@pytest.fixture(autouse=True)
def queue(in_repository):
    decide_on_queue()


def superseded_by():
    return why(OLD)[0]["superseded_by"]


def test_each_kind_of_prompt_cites_those_of_its_files_or_its_subject():
    assert CITED in succeeds("new", "--task", "Let jobs wait for a day", "--prompt")
    carry_out(NEW, UNRELATED.replace("a.txt", "jobs.py"), "echo 'redis = 1' >> jobs.py")
    for command in ("pass", "review", "audit"):
        prompt = succeeds(command, NEW, "--prompt")
        assert CITED in prompt and DECISION in prompt and f"{NEW}:" not in prompt
    write("b.workdoc.md", plan("Mail", "Who sends it?", ["Cron.", "A hook."], "b.txt"))
    assert "<earlier-decisions" not in succeeds("pass", "b.workdoc.md", "--prompt")


def test_a_model_is_shown_nothing_of_a_plan_that_git_ignores(home):
    (home / ".config/git").mkdir(parents=True)
    (home / ".config/git/ignore").write_text("queue.workdoc.md\n")
    sh(".", f"git rm -q --cached {OLD}")
    assert DECISION not in succeeds("new", "--task", "Let jobs wait for a day", "--prompt") and why("jobs.py")


def test_an_agent_that_asks_or_plans_is_shown_them():
    write(NEW, "# Plan\n\n## Forks\n")
    assert CITED in apply(NEW, {"op": "ask", "title": "Where should jobs wait?", "options": ["Here.", "There."]}).stderr


def test_choosing_the_new_side_supersedes_the_old_and_only_the_new_plan_says_so():
    old = Path(OLD).read_bytes()
    supersede_queue()
    text = Path(NEW).read_text("utf-8")
    assert (
        f"> **The decision in `{OLD}`:** wait in a Postgres table" in text
        and f"Supersedes the decision in `{OLD}`." in text
    )
    assert superseded_by() == NEW and Path(OLD).read_bytes() == old and workdoc("check", NEW).returncode == 0
    assert f"Superseded by {NEW}:" in succeeds("why", "jobs.py")
    assert CITED not in succeeds("new", "--task", "Let jobs wait for a day", "--prompt")
    sh(".", f"git mv {OLD} old.workdoc.md")
    assert why("old.workdoc.md")[0]["superseded_by"] == NEW


@pytest.mark.parametrize("more", [{"forks": [f"{OLD}:5", 1]}, {"options": [], "gives_up": []}])
def test_choosing_the_old_side_supersedes_the_new(more):
    clash_with_queue(**more)
    succeeds("answer", NEW, 2, "A")
    for _ in range(2):
        succeeds("pass", NEW, "--backend", "rules")
    text = Path(NEW).read_text("utf-8")
    assert superseded_by() is None and "Superseded by fork 2." in text and "❗" not in text


def test_an_answer_in_ones_own_words_supersedes_it_too():
    succeeds("answer", clash_with_queue(), 2, "Kafka, from March")
    settle = {"op": "settle", "fork": 2, "resolution": "Kafka from March.", "supersedes": ["wait in a Postgres table"]}
    assert apply(NEW, settle).returncode == 0 and superseded_by() == NEW


@pytest.mark.parametrize("change", ["rejected", "the other side", "what won"])
def test_it_stands_again_once_the_reason_is_gone(change):
    supersede_queue()
    if change == "rejected":
        succeeds("approve", NEW, "--reject", "No")
    else:
        number, letter = (2, "A") if change == "the other side" else (1, "B")
        succeeds("reopen", NEW, number)
        succeeds("answer", NEW, number, letter)
        succeeds("pass", NEW, "--backend", "rules")
    assert superseded_by() is None


def test_a_quote_that_no_plan_has_is_refused():
    write(NEW, UNRELATED)
    result = apply(NEW, {"op": "contradiction", "title": "So?", "quotes": ["in MySQL", "do it"], "forks": [OLD]})
    assert result.returncode == 1 and "in no standing decision" in result.stderr


def test_an_audit_can_report_an_earlier_decision_undone():
    carry_out(NEW, UNRELATED.replace("a.txt", "jobs.py"), "echo 'redis = 1' >> jobs.py")
    departure = {"op": "departure", "quote": "wait in a Postgres table", "path": "jobs.py", "line": 3, "text": "Redis."}
    assert apply(NEW, departure).returncode == 0
    assert f"The decision in `{OLD}` says “wait in a Postgres table”." in Path(NEW).read_text("utf-8")


async def test_the_old_plans_hover_says_what_superseded_it(start_editor):
    editor = await start_editor()
    buffer = editor.open(Path.cwd() / OLD)
    params = types.HoverParams(buffer.id, buffer.at("Where do jobs"))
    assert await editor.client.text_document_hover_async(params) is None
    supersede_queue()
    said = (await editor.client.text_document_hover_async(params)).contents.value
    assert "**Superseded** in" in said and "faster.workdoc.md#L" in said and "Move to Kafka" in said


def test_a_quote_that_two_decisions_have_is_refused():
    succeeds("answer", OLD, "--new", "Where do sessions live?", "Sessions live in a Postgres table.")
    write(NEW, UNRELATED)
    result = apply(NEW, {"op": "contradiction", "title": "So?", "quotes": ["a Postgres table", "do it"]})
    assert result.returncode == 1 and "quote more" in result.stderr


def test_a_change_of_mind_keeps_the_title_and_drops_the_withdrawn_words():
    succeeds("new", NEW, "--task", "Queue jobs in Kafka", "--prompt")
    quotes = ["wait in a Postgres table", "Queue jobs in Kafka"]
    apply(
        NEW,
        {
            "op": "contradiction",
            "title": "So?",
            "quotes": quotes,
            "options": ["Stay.", "Go."],
            "gives_up": quotes[::-1],
        },
    )
    for letter in "BA":
        workdoc("reopen", NEW, 1)
        succeeds("answer", NEW, 1, letter)
        succeeds("pass", NEW, "--backend", "rules")
    [found] = why(NEW)
    assert (found["plan_title"], found["decision"], found["words"]) == ("Queue jobs in Kafka", "Stay.", "A")
