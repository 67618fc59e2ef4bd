"""A question that changes under an answer is asked again, with no editor at hand."""

import asyncio
import json

import pytest

from support import fork, workdoc
from workdoc_grammar.edits.asking_again import CHANGED, ask_again
from workdoc_grammar.edits.questions import answer_question
from workdoc_grammar.errors import RefusedError
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.asked import as_asked
from workdoc_lsp.editing.actions.requests import ActionRequest, find_action
from workdoc_lsp.editing.merging import merge_with_disk
from workdoc_lsp.passes.untaken_words import about_untaken

TAGGED = "# Questions\n\n## Question 1\nKeep a backup?\n\nA) Yes\nB) No\n\n[Answer]:{}\n"
LISTED = "# Cache\n\n## Open questions\n\n- Keep a backup?\n{}- Which region?\n"
LEADS = ("Keep photos", "Lock accounts")


@pytest.fixture
def path(tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / "a.workdoc.md").write_text(fork(1) + fork(2), "utf-8")
    return tmp_path / "a.workdoc.md"


def forks_in(path):
    return parse(path.read_text("utf-8")).forks


@pytest.mark.parametrize("command", ["pass", "apply"])
def test_options_that_were_swapped_under_a_saved_answer_settle_nothing(path, command):
    workdoc("answer", path, 1, "A")
    workdoc("answer", path, 2, "A")
    path.write_text(path.read_text("utf-8").replace("first way", "third way", 1), "utf-8")
    operations = [{"op": "settle", "fork": number, "resolution": "A"} for number in (1, 2)]
    workdoc(command, path, stdin=json.dumps({"operations": operations}))
    assert [each.state for each in forks_in(path)] == ["open", "settled"]
    assert workdoc("accept", path).returncode == 1
    workdoc("answer", path, 1, "B")
    workdoc("pass", path)
    assert forks_in(path)[0].choice.letter == "B"


def test_accept_on_a_fork_that_is_asked_again_says_what_to_do():
    plan = parse(fork(1, "B"))
    plan = ask_again(plan, plan.forks)
    with pytest.raises(RefusedError, match="fork 1 changed under your answer; choose an option"):
        find_action(plan, ActionRequest(line=0), "accept", "")


def test_a_formatter_or_a_new_number_changes_no_question(path):
    workdoc("answer", path, 2, "A")
    path.write_text(path.read_text("utf-8").replace("- **", "* **").replace("2. Question", "7. Question"), "utf-8")
    workdoc("pass", path)
    assert forks_in(path)[1].state == "settled"


def test_a_model_that_rewords_a_question_for_a_comment_hands_it_back(path):
    workdoc("answer", path, 1, "Yes, of course")
    workdoc("comment", path, "Turn the first one round", "--on", "Question 2?")
    ref = parse(path.read_text("utf-8")).comments[0].ref
    revise = {"op": "revise", "for": ref, "old": "Question 1?", "new": "Not question 1?"}
    workdoc("apply", path, stdin=json.dumps({"operations": [revise, {"op": "settle", "fork": 1, "resolution": "Yes"}]}))
    assert (forks_in(path)[0].title, forks_in(path)[0].state) == ("Not question 1?", "open")


@pytest.mark.parametrize(
    ("text", "answer", "change"),
    [(TAGGED, " A", ("Yes\nB) No", "No\nB) Yes")), (LISTED, "  - **Answer:** Yes\n", ("Keep a", "Drop the"))],
)
def test_an_unsaved_answer_to_another_tools_question_is_asked_again(text, answer, change):
    plan, warning = merge_with_disk(
        *map(parse, [text.format(""), text.format(answer), text.format("").replace(*change)])
    )
    assert answer in plan.text and CHANGED in plan.text and "changed under your answer" in warning
    assert {each.state for each in plan.threads} == {"open"}


@pytest.mark.parametrize(
    "text",
    [
        "# Photos\n\n## Rules\n\n- Keep photos for [NEEDS CLARIFICATION: how long?]\n",
        "# Photos\n\n## Open questions\n\n- How long?\n  - A: Keep photos a week\n  - B: A year\n",
        "# Photos\n\n## Open questions\n\n### How long?\n\nKeep photos, or not.\n",
        "# Photos\n\n## Open questions\n\n| Question | Topic |\n| - | - |\n| How long? | Keep photos |\n",
        "## Question 1\nHow long?\n\nKeep photos, or not.\n\n[Answer]:\n",
        ":::question\nHow long?\n\nKeep photos, or not.\n\n- [ ] A week\n:::\n",
        ":::question\nHow long?\n\n- [ ] A week — Keep photos\n:::\n",
    ],
)
def test_the_words_around_another_tools_question_are_part_of_it(text):
    plan = parse(text)
    answered = answer_question(plan, plan.work.questions[0], "What is usual?")
    changed = parse(text.replace("Keep photos", "Lock accounts"))
    assert as_asked(plan.threads[0]) == as_asked(answered.threads[0]) != as_asked(changed.threads[0])
    assert "changed under your answer" in merge_with_disk(plan, answered, changed)[1]


@pytest.mark.parametrize("which", [0, 1])
def test_an_answer_to_one_marker_does_not_change_the_other_in_its_sentence(which):
    plan = parse("# Login\n\n- By [NEEDS CLARIFICATION: what?], for [NEEDS CLARIFICATION: how long?] at most.\n")
    after = answer_question(plan, plan.threads[which], "a key (or two)")
    assert as_asked(plan.threads[1 - which]) in map(as_asked, after.threads)


@pytest.mark.parametrize("which", [0, 1])
def test_one_of_two_markers_in_the_same_words_is_answered_alone(which):
    plan = parse("# Photos\n\n" + "".join(f"- {each} for [NEEDS CLARIFICATION: how long?]\n" for each in LEADS))
    after = answer_question(plan, plan.work.questions[which], "30 days")
    assert f"- Q: how long? ({LEADS[which]} for) → A: 30 days" in after.text
    assert f"- {LEADS[which]} for 30 days" in after.text
    assert sorted(each.state for each in after.threads) == ["open", "settled"]
    assert about_untaken(plan, after) == ""


@pytest.mark.parametrize(("first", "second", "forks"), [("Postgres", "SQLite", 1), ("Yes", "No", 2)])
def test_a_reworded_fork_is_known_by_its_number_and_options_unless_any_could_have_those(first, second, forks):
    def asking(title, answer=""):
        return parse(fork(1, answer, title=title).replace("The first way", first).replace("The second way", second))

    plan, _ = merge_with_disk(asking("Which db?"), asking("Which db?", "B"), asking("Where do we keep orders?"))
    assert [each.state for each in plan.forks] == ["open"] * forks and "\nB\n" in plan.text


def test_a_removed_fork_that_stays_for_its_answer_takes_a_free_number():
    first, last = fork(1, title="Cache?"), fork(3, title="Logs?")
    base, ours = (first + fork(2, answer, title="Queue?") + last for answer in ("", "We have one"))
    plan, warning = merge_with_disk(*map(parse, [base, ours, first + fork(2, title="Logs?")]))
    assert [(each.number, each.title) for each in plan.forks] == [(1, "Cache?"), (3, "Queue?"), (2, "Logs?")]
    assert "We have one" in plan.text and warning.startswith("Fork 2 changed")
    assert "Your fork 2 is now fork 3." in warning


@pytest.mark.parametrize("witness", ["next", "gate", "show", "check", "status", "side bar"])
async def test_an_answer_from_a_plain_editor_is_not_settled_on_swapped_options(start_editor, project, witness):
    async def list_plans():
        [listed] = await editor.client.protocol.send_request_async("workdoc/plans", {})
        return listed["title"]

    path, text = project / "a.workdoc.md", "# Before\n\n" + fork(1, "B")
    path.write_text(text, "utf-8")
    if witness != "side bar":
        workdoc(witness, project if witness in ("check", "status") else path, cwd=project)
    else:
        editor = await start_editor()
        await list_plans()
    swapped = text.replace("first way", "?!").replace("second way", "first way").replace("?!", "second way")
    path.write_text(swapped.replace("Before", "Afterwards"), "utf-8")
    while witness == "side bar" and await list_plans() != "Afterwards":  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    workdoc("pass", path, "--backend", "rules")
    assert parse(path.read_text("utf-8")).forks[0].state == "open"
