"""`workdoc why`, for a file, a line and words, in real repositories."""

import re
from pathlib import Path

import pytest

from support import fork, sh, workdoc
from support.editor import until
from support.history import DECISION, OLD, carry_out, commit, decide_on_queue, plan, plans_behind, succeeds, why, write
from workdoc_grammar.markdown.text import today

pytestmark = pytest.mark.usefixtures("in_repository")

RETRIES = plan("Retry", "How often?", ["Three tries.", "Five tries."], "jobs.py")
EXECPLAN = (
    "# Cache\n\n## Progress\n\n- [x] Add it\n\n## Decision Log\n\n"
    "- Decision: Entries last an hour.\n  Rationale: Prices move slowly.\n  Date/Author: 2026-02-17 / Codex.\n"
    "- 2026-02-18: Keys are hashed. Confirmed.\n"
)


def test_a_files_decision_has_its_words_its_options_and_who_and_when():
    decide_on_queue()
    [found] = why("jobs.py")
    assert found == {
        "plan": OLD,
        "line": 5,
        "title": "Where do jobs wait?",
        "decision": DECISION,
        "by": "Ada",
        "date": today(),
        "superseded_by": None,
        "superseded_line": None,
        "words": "A",
        "turned_down": ["Jobs wait in a Redis list."],
        "plan_title": "Queue exports",
        "approved": True,
        "superseded_approved": None,
        "edited": False,
    }
    assert f"Turned down: Jobs wait in a Redis list.\n  Ada · {today()} · {OLD}:5" in succeeds("why", "jobs.py")
    assert why("../jobs.py", cwd="plans")[0]["plan"] == "queue.workdoc.md" and why(OLD) == [found]
    assert why("a.txt") == [] and succeeds("why", "a.txt") == "No plan shaped a.txt.\n"


@pytest.mark.parametrize("words", ["postgres", "why do jobs wait in tables?", "REDIS", 'queue "exports', "jobs OR -"])
def test_words_find_it(words):
    decide_on_queue()
    assert plans_behind(words) == [OLD] and why("kafka") == why("the") == why("postgres kafka mail") == []


def test_words_of_a_script_with_no_spaces_find_it():
    write("a.workdoc.md", "# 計画\n\n" + fork(1, "A", marker="✅", resolution="データベースに保存する。"))
    assert plans_behind("保存") == ["a.workdoc.md"]


def test_it_follows_renames_of_the_file_and_of_the_plan():
    decide_on_queue()
    sh(".", "mkdir src; git mv jobs.py src/queue.py")
    assert plans_behind("src/queue.py") == [OLD]
    commit()
    sh(".", "git mv plans archive; git mv src/queue.py src/worker.py")
    commit()
    write("jobs.py", "unrelated = 1\n")
    commit()
    assert plans_behind("src/worker.py") == plans_behind("src/worker.py:2") == ["archive/queue.workdoc.md"]
    assert why("jobs.py") == []
    sh(".", "git checkout -q HEAD~3")
    assert plans_behind("jobs.py") == [OLD]


@pytest.mark.parametrize("order", ["together", "code first", "plan first"])
def test_a_line_belongs_to_the_plan_that_made_it(order):
    decide_on_queue()
    carry_out(later := "plans/retry.workdoc.md", RETRIES, "echo 'tries = 3' >> jobs.py")
    assert plans_behind("jobs.py:3") == [later]
    if order != "together":
        sh(".", f"git add {'jobs.py' if order == 'code first' else later}; git commit -qm Part")
    commit()
    sh(".", "echo 'hotfix = 1' >> jobs.py")
    commit("Bo")
    assert [plans_behind(f"jobs.py:{line}") for line in (1, 2, 3, 4)] == [[], [OLD], [later], []]
    assert sorted(plans_behind("jobs.py")) == [OLD, later]
    assert "Bo changed it on 2026-03-04" in succeeds("why", "jobs.py:4")


def test_a_rejected_plan_decides_nothing_and_a_draft_says_that_it_is_one():
    write(OLD, RETRIES)
    assert why("jobs.py") == []
    succeeds("accept", OLD)
    assert [each["approved"] for each in why("jobs.py")] == [False] and "not approved" in succeeds("why", "jobs.py")
    succeeds("approve", OLD, "--reject", "No")
    assert why("jobs.py") == why("tries") == []


def test_a_listed_decision_is_the_agents_unless_it_is_confirmed():
    write("docs/cache.md", EXECPLAN)
    write("cache.py", "ttl = 3600\n")
    commit("Bo")
    assert [(each["decision"], each["by"], each["date"]) for each in why("cache.py")] == [
        ("Keys are hashed. Confirmed.", "Bo", "2026-03-04"),
        ("Entries last an hour. Rationale: Prices move slowly.", "the agent", "2026-03-04"),
    ]
    assert why("a.txt") == []


def test_the_documents_of_one_folder_are_one_plan():
    write("specs/001-login/spec.md", "# Login\n\n## Clarifications\n\n- Q: How long is a session? → A: A day\n")
    write("specs/001-login/tasks.md", "# Tasks\n\n- [x] T001 Add sessions in `auth/session.py`\n")
    research = (
        "# Research\n\n## Hashing\n\n**Decision**: Argon2\n\n**Alternatives considered**:\n\n- bcrypt\n- scrypt\n"
    )
    write("specs/001-login/research.md", research)
    write("backend/auth/session.py", "pass\n")
    found = {each["title"]: (each["decision"], each["turned_down"]) for each in why("backend/auth/session.py")}
    assert found == {"How long is a session?": ("A day", []), "Hashing": ("Argon2", ["bcrypt", "scrypt"])}


@pytest.mark.parametrize(
    "design", ["## Decisions\n\n### Decision 1: Use a ring\n", "## Context\n\nSlow.\n\n## Use a ring\n"]
)
def test_a_design_is_found_by_the_commits_of_its_change_even_in_the_archive(design):
    change = "openspec/changes/add-ring"
    write(f"{change}/design.md", f"{design}\nIt has 64 slots.\n")
    for name in ("tasks", *(f"specs/{each}/spec" for each in "abcd")):
        write(f"{change}/{name}.md", "- [ ] 1.1 Build it\n")
    commit()
    write("ring.py", "slots = 64\n")
    commit()
    write(f"{change}/tasks.md", "- [x] 1.1 Build it\n")
    commit()
    sh(
        ".",
        f"mkdir openspec/changes/archive; git mv {change} openspec/changes/archive/2026-03-04-add-ring; echo > b.txt",
    )
    commit()
    [found] = why("ring.py")
    assert (found["title"], found["decision"], found["plan_title"]) == (
        "Use a ring",
        "It has 64 slots.",
        "2026-03-04-add-ring",
    )
    assert why("b.txt") == []


def test_a_plan_with_no_decisions_is_pointed_to():
    write("a.workdoc.md", "# Plan\n\n## Steps\n\n- [x] 1. Edit `a.txt`: say one\n")
    assert why("a.txt") == [] and "list no decisions: a.workdoc.md" in succeeds("why", "a.txt")


def test_a_bare_name_that_several_files_have_names_none():
    for folder in "xy":
        write(f"{folder}/jobs.py", "")
    write(OLD, RETRIES)
    succeeds("accept", OLD)
    assert why("x/jobs.py") == []


def test_crlf_and_a_bom_change_nothing():
    decide_on_queue()
    before = why("jobs.py")
    write(OLD, "\ufeff" + Path(OLD).read_text("utf-8").replace("\n", "\r\n"))
    assert why("jobs.py") == before


def test_who_decided_is_whoever_wrote_the_answer():
    write(OLD, "# Plan\n\n" + fork(1, "B") + fork(2))
    commit("Bo O'Neil (ops) *")
    succeeds("answer", OLD, 2, "A")
    succeeds("pass", OLD, "--backend", "rules")
    assert re.findall(r"Settled on \S+ by (.*) \(\w{6}\)", Path(OLD).read_text("utf-8")) == ["Bo O'Neil ops", "Ada"]
    assert workdoc("check", OLD).returncode == 0


def test_git_says_who_decided_in_an_older_plan_whose_seal_stays_as_it_is():
    write(OLD, "# Plan\n\n" + fork(1, "B") + fork(2))
    succeeds("pass", OLD, "--backend", "rules")
    write(OLD, Path(OLD).read_text("utf-8").replace(" by Ada", ""))
    commit("Bo")
    succeeds("accept", OLD)
    assert [each["by"] for each in why(OLD)] == ["Bo", "Ada"] and Path(OLD).read_text("utf-8").count(" by ") == 1


async def test_a_choice_in_an_editor_is_the_users(start_editor):
    write(OLD, "# Plan\n\n" + fork(1))
    editor = await start_editor()
    buffer = editor.open(Path.cwd() / OLD)
    while "by Ada" not in str(await buffer.actions("Question 1")):  # Git is asked in the background.
        await editor.sync()
    await buffer.click("Accept A")
    await until(lambda: " by Ada (" in buffer.text)


@pytest.mark.parametrize(
    ("subject", "said"), [("jobs.py:99", "has no line 99"), ("vendor/", "is a folder"), (" ", "Give a file")]
)
def test_a_bad_question_is_told_why(subject, said):
    write("jobs.py", "pass\n")
    result = workdoc("why", subject)
    assert (result.returncode, said in result.stderr) == (2, True), result


def test_it_needs_no_repository(tmp_path):
    (tmp_path / "a.workdoc.md").write_text(RETRIES, "utf-8")
    succeeds("accept", "a.workdoc.md", cwd=tmp_path)
    assert [each["decision"] for each in why("jobs.py", cwd=tmp_path)] == ["Three tries."]


def test_an_edit_of_a_workdoc_ties_it_to_nothing_that_was_committed_meanwhile():
    carry_out(OLD, RETRIES, "echo > jobs.py")
    commit()
    write("a.txt", "other\n")
    commit()
    write(OLD, Path(OLD).read_text("utf-8").replace("# Retry", "# Retries"))
    write("b.txt", "other\n")
    commit()
    assert why("a.txt") == why("b.txt") == [] and plans_behind("jobs.py") == [OLD]


def test_a_shallow_clone_names_nobody_by_guess_and_learns_its_history_when_that_comes(tmp_path):
    write(OLD, RETRIES.replace("❗", "✅").replace("#### Input\n", "#### Input\n\nA\n") + "- [ ] 2. Edit `a.txt`\n")
    write("jobs.py", "tries = 3\n")
    commit("Carol")
    sh(".", "git mv jobs.py work.py")
    commit("Dave")
    sh(".", f"git clone -q --depth 1 {Path.cwd().as_uri()} ../clone")
    clone = tmp_path / "clone"
    (clone / ".workdoc").mkdir()
    assert [each["by"] for each in why("a.txt", cwd=clone)] == [None]
    sh(clone, "git fetch -q --unshallow")
    assert [each["by"] for each in why("work.py", cwd=clone)] == ["Carol"]


def test_a_decision_that_was_edited_says_so():
    decide_on_queue()
    write(OLD, Path(OLD).read_text("utf-8").replace(f"\n**A.** {DECISION}", "\n**A.** In Postgres, always."))
    assert [(each["decision"], each["edited"]) for each in why("jobs.py")] == [("In Postgres, always.", True)]


def test_of_files_whose_paths_end_alike_it_means_the_one_that_it_came_with():
    for name in ("app/a.py", "svc/app/a.py"):
        write(name, "")
    commit()
    write("svc/p.workdoc.md", RETRIES.replace("jobs.py", "app/a.py"))
    succeeds("accept", "svc/p.workdoc.md")
    write("svc/app/a.py", "tries = 3\n")
    commit()
    assert why("svc/app/a.py") and not why("app/a.py")


def test_a_range_of_lines_and_an_earlier_name_are_understood():
    decide_on_queue()
    assert plans_behind("jobs.py:2-9") == [OLD] and "one file at a time" in workdoc("why", "jobs.py", "a.txt").stderr
    sh(".", "git mv jobs.py work.py")
    commit()
    assert plans_behind("jobs.py") == [OLD]
