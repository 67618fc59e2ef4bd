"""`comment`, `changes`, `review`, `accept`, `new --prompt` and `approve --note`."""

import json
import shutil
import subprocess

import pytest

from release.observe import start_repository
from support import fork, program, workdoc
from workdoc_grammar.plan import parse

TEXT = (
    "# Exports\n\nFiles are *kept* for a week.\n\n## Facts\n\n- One\n\n"
    "## Steps\n\n- [ ] 1. Edit `app.py`: add the job\n  - Verify: `true | cat`\n"
    "- [ ] 2. Tell support\n\nApproval gate: before step 1\n"
)


@pytest.fixture
def plan(tmp_path, monkeypatch):
    program("git")
    start_repository(tmp_path)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.workdoc.md").write_text(TEXT, "utf-8")
    return tmp_path / "a.workdoc.md"


def as_json(command, plan, *more):
    return json.loads(workdoc(command, plan, *more, "--format", "json").stdout)


def edit(plan, *pairs):
    text = plan.read_text("utf-8")
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    plan.write_text(text, "utf-8")


def commit():
    subprocess.run("git add -A && git commit -qm More", shell=True, check=True)


def test_a_thread_by_command_holds_the_gate_until_it_is_closed(plan):
    workdoc("approve", plan)
    assert workdoc("comment", plan, "why?", "--on", "kept for").returncode == 0
    assert workdoc("comment", plan, "why?\n\nreally", "--line", 14).returncode == 0
    first, second = as_json("status", plan)[0]["comments"]
    assert (first["line"], first["state"], first["text"], second["text"]) == (5, "answered", "why?", "why?\n\nreally")
    assert "waits for a pass     Comment: why?" in workdoc("status", plan).stdout
    assert workdoc("gate", plan).stdout.startswith("ask\n- The comment “why?” (line 5) waits for the agent")
    assert "need a model" in workdoc("pass", plan).stdout
    workdoc("comment", plan, "never mind", "--thread", first["ref"], "--close")
    closed = workdoc("comment", plan, "--thread", second["ref"], "--close").stdout
    assert f"Comment {parse(plan.read_text('utf-8')).comments[1].ref}," in closed
    assert (workdoc("gate", plan).returncode, "comment" in workdoc("check", plan.name).stdout) == (0, False)


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (["x"], 2, "Say where"),
        ([" ", "--line", 1], 2, "empty"),
        (["x", "--line", 99], 2, "no line 99"),
        (["x", "--on", "step"], 1, "occurs"),
        (["x", "--on", "gone"], 1, "not in the plan"),
        (["x", "--thread", "abc"], 1, "no comment has the ref"),
    ],
)
def test_a_comment_that_has_no_place(plan, arguments, code, said):
    edit(plan, ("Tell support", "Tell support of the step"))
    before, done = plan.read_bytes(), workdoc("comment", plan, *arguments)
    assert (done.returncode, said in done.stderr, plan.read_bytes()) == (code, True, before)


@pytest.mark.parametrize("kept_in", [".workdoc", "git"])
def test_changes_since_the_verdict_leave_out_progress_and_layout(plan, kept_in):
    workdoc("approve", plan)
    if kept_in == "git":
        commit()
        shutil.rmtree(".workdoc")
    workdoc("step", plan, 1, "done", "--evidence", "passed")
    workdoc("comment", plan, "hm", "--line", 1)
    edit(plan, ("*kept* for", "_kept_\nfor"), ("- One", "- Two"))
    assert workdoc("changes", plan).stdout == "No changes since the approval.\n"
    edit(plan, ("Tell support", "Tell the users"), ("## Facts", "A new line.\n\n## Facts"))
    commit()
    added, changed = as_json("changes", plan)["changes"]
    assert (added["kind"], added["new"], changed["kind"], changed["heading"]) == (
        "added",
        "A new line.",
        "changed",
        "Steps",
    )
    assert [tuple(each.values()) for each in changed["words"]][1:] == [("removed", "support"), ("added", "the users")]
    for command in ("gate", "check"):
        assert "changed “2. Tell the users”" in workdoc(command, plan).stdout


def test_changes_with_no_earlier_text_and_since_a_commit(plan):
    assert workdoc("changes", plan).stdout.startswith("There is no earlier text")
    commit()
    edit(plan, ("a week", "a day"))
    assert "[-week.-] {+day.+}" in workdoc("changes", plan, "--since", "HEAD").stdout
    assert workdoc("changes", plan, "--since", "nowhere").returncode == 2
    assert not (plan.parent / ".workdoc").exists()


def test_a_rules_pass_leaves_a_remark_new_for_the_model(plan):
    workdoc("pass", plan)
    edit(plan, ("support", "support who?"))
    assert "1 edit that no pass has read" in workdoc("status", plan).stdout
    workdoc("pass", plan)
    assert "no pass has read" not in workdoc("status", plan).stdout
    assert "+ - 2. Tell support who?" in workdoc("pass", plan, "--prompt").stdout


def test_changes_name_the_remark_that_asked_and_no_bare_slot(plan):
    plan.write_text(f"{TEXT}\n{fork(1, answer='A')}", "utf-8")
    workdoc("apply", plan, stdin='{"operations": []}')
    edit(plan, ("a week.", "a week. too long"))
    reply = [
        {"op": "settle", "fork": 1, "choice": "A", "resolution": "So."},
        {"op": "revise", "for": "too long", "old": "a week", "new": "a day"},
        {"op": "respond", "comment": "too long", "text": "It is a day now."},
    ]
    workdoc("apply", plan, stdin=json.dumps({"operations": reply}))
    revised, settled = as_json("changes", plan, "--since", "pass")["changes"]
    assert as_json("changes", plan)["changes"] == [revised]
    assert (revised["for"]["text"], settled["new"]) == ("too long", "**A.** So.")


def test_a_note_goes_with_the_approval_to_whoever_does_the_work(plan):
    workdoc("approve", plan)
    workdoc("approve", plan, "--note", "go slowly if jobs are cancelled, but not rejected")
    gate = workdoc("gate", plan)
    assert (gate.returncode, gate.stdout.endswith(": go slowly if jobs are cancelled, but not rejected\n")) == (0, True)


def test_the_reply_to_the_drafting_prompt_is_for_apply(plan):
    assert "drafts a new plan" in workdoc("new", "b.md", "--task", "Cache it. Keep it small.", "--prompt").stdout
    reply = [
        {"op": "note", "key": "goal", "text": "Fast."},
        {"op": "note", "key": "invariants", "text": "Small."},
        {"op": "ask", "title": "Where?"},
    ]
    assert workdoc("apply", "b.md", stdin=json.dumps({"operations": reply})).returncode == 0
    assert as_json("show", "b.md")["index"]["intent"] == ["Fast.", "Invariant: Small."]


def test_a_review_needs_a_model_and_its_prompt_none(plan):
    assert "This pass is a review" in workdoc("review", plan, "--prompt").stdout
    done = workdoc("review", plan)
    assert (done.returncode, "A review needs a model" in done.stderr) == (1, True)


def test_accept_and_the_markdown_for_a_pull_request(plan):
    edit(plan, ("## Facts", fork(1).replace("The first way", "Use `a_b`") + fork(2) + "## Facts"))
    assert workdoc("accept", plan).stdout == "Accepted the recommendation in fork 1 and fork 2.\n"
    markdown = workdoc("show", plan, "--format", "markdown").stdout
    assert "**Decisions**\n\n- 1\\. Question 1? A. Use `a_b`.\n- 2\\. Question 2? A. The first way.\n" in markdown
    assert "- ○ 1. Edit `app.py`: add the job\n" in markdown
    assert "none yet (`true \\| cat`)" in markdown


def apply(plan, *operations):
    done = workdoc("apply", plan, stdin=json.dumps({"operations": operations}))
    assert done.returncode == 0, done.stderr


def test_accept_leaves_a_fork_that_was_edited_since_the_last_pass(plan):
    plan.write_text(fork(1) + fork(2), "utf-8")
    apply(plan)
    edit(plan, ("Question 1?", "Question 1? B"), ("### ❗ 2", f"{fork(3)}### ❗ 2"))
    assert workdoc("accept", plan).stdout == (
        "Accepted the recommendation in fork 3 and fork 2. Still open: fork 1 has words of yours outside its Input.\n"
    )


def test_two_requests_for_changes_both_wait(plan):
    workdoc("approve", plan, "--changes", "tell first")
    workdoc("approve", plan, "--changes", "and a day")
    for command in (("status",), ("gate",), ("pass", "--prompt")):
        assert "tell first; and a day" in workdoc(*command, plan).stdout


def test_a_question_about_a_request_is_a_thread(plan):
    workdoc("approve", plan, "--changes", "hmm no")
    apply(plan, {"op": "respond", "comment": "changes", "text": "What should change?"})
    [status] = as_json("status", plan)
    assert (status["turn"]["who"], status["turn"]["text"]) == ("person", "Comment: What should change?")
    workdoc("comment", plan, "step 2", "--thread", status["turn"]["ref"])
    assert as_json("status", plan)[0]["turn"]["who"] == "agent"


@pytest.mark.parametrize("gap", ["", "\n"])
def test_words_below_the_agents_answer_ask_again(plan, gap):
    workdoc("approve", plan, "--changes", "a day")
    apply(plan, {"op": "revise", "for": "changes", "old": "a week", "new": "a day"})
    plan.write_text(f"{plan.read_text('utf-8')}{gap}still too long\n", "utf-8")
    assert as_json("status", plan)[0]["turn"]["text"] == "Changes requested: still too long"
    apply(plan, {"op": "revise", "for": "changes", "old": "for a day", "new": "for an hour"})
    assert as_json("status", plan)[0]["turn"]["task"] == "approve"


def test_changes_name_the_step_that_moved(plan):
    edit(plan, ("Tell support\n", "Tell support of step 1\n- [ ] 3. Rest\n"), ("before step 1", "before step 2"))
    workdoc("approve", plan, "--changes", "rest first")
    apply(plan, {"op": "move_step", "step": 3, "before": 1, "for": "changes"})
    assert [(each["kind"], each["new"]) for each in as_json("changes", plan)["changes"]] == [
        ("moved", "- 1. Rest"),
        ("changed", "- 3. Tell support of step 2"),
        ("changed", "Approval gate: before step 3"),
    ]
