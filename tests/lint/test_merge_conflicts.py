"""Two branches edit one plan, git merges them, and the fix mends what it leaves."""

import random
import subprocess
from contextlib import suppress

import pytest

from support import fork, program, sh, workdoc
from workdoc_grammar.edits import comments, forks, settling, steps
from workdoc_grammar.edits.approvals import Signature, record_verdict
from workdoc_grammar.edits.conflicts import mend_conflicts
from workdoc_grammar.edits.new_forks import Draft, add_fork
from workdoc_grammar.edits.records import record_run
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.approval import standing
from workdoc_grammar.queries.conflicts import Branches, UnmendableError, conflict_lines
from workdoc_grammar.work.evidence import Record
from workdoc_lsp.lint.engine import check, fixes
from workdoc_lsp.memory.branches import branches_of

STYLES = ["merge", "diff3", "zdiff3"]
STEPS = "## Steps\n\n- [ ] 1. Saw the board\n  - Verify: `make`\n- [ ] 2. Glue the legs\n  - Verify: by eye\n"
BASE = parse(f"# Plan\n\n## Forks\n\n{fork(1)}{fork(2)}{STEPS}")
WORK = parse(f"# Plan\n\n{STEPS}")


@pytest.fixture(params=STYLES)
def merged(request, tmp_path):
    def merge(base, ours, theirs, newline="\n"):
        for name, plan in (("ours", ours), ("base", base), ("theirs", theirs)):
            (tmp_path / name).write_bytes(plan.text.replace("\n", newline).encode())
        style = [] if request.param == "merge" else [f"--{request.param}"]
        command = [program("git"), "merge-file", "-p", *style, "ours", "base", "theirs"]
        return parse(subprocess.run(command, cwd=tmp_path, capture_output=True, check=False).stdout.decode())

    merge.has_base = request.param != "merge"
    return merge


def mended(plan):
    assert conflict_lines(plan)
    return mend_conflicts(plan)


def asking(plan, title, said="", description=""):
    plan = add_fork(plan, Draft(title, description, ["The first way.", "The second way."], "A", "It is simpler."))
    return answering(plan, -1, said) if said else plan


def answering(plan, index, said):
    return forks.answer(plan, plan.forks[index], said)


def choosing(plan, index, option):
    return settling.choose(plan, plan.forks[index], plan.forks[index].options[option])


def running(plan, time, *, passed):
    step = plan.work.steps[0]
    return record_run(plan, step, step.verifies[0], Record("run", passed, tree="a" * 16, time=time), None)


def replacing(plan, old, new):
    assert old in plan.text
    return parse(plan.text.replace(old, new, 1))


def verdict(plan, which, name):
    return record_verdict(plan, which, Signature(name, "2026-05-11", None), "" if which == "approved" else "Too slow")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_two_new_forks_come_out_as_if_added_in_turn(merged, newline):
    plan = merged(BASE, asking(BASE, "Red?", "mine"), asking(BASE, "Blue?", "yours"), newline)
    in_turn = asking(asking(BASE, "Red?", "mine"), "Blue?", "yours")
    assert mended(plan).text == in_turn.text.replace("\n", newline)


def test_what_was_typed_after_the_merge_stays(merged):
    plan = merged(BASE, asking(BASE, "Red?", "mine"), asking(BASE, "Blue?"))
    after = mended(replacing(replacing(plan, "mine", "mine, really"), "the board", "the plank"))
    assert [each.words for each in after.forks[2:]] == [["mine, really"], []] and "the plank" in after.text


def test_references_follow_on_their_own_side_and_seals_hold(merged):
    ours = asking(BASE, "Red?", description="This is fork 3.")
    theirs = asking(asking(BASE, "Blue?"), "Green?", "As in fork 3, not `fork 3`")
    after = mended(merged(BASE, ours, settling.mark_resolved(theirs, theirs.forks[-1])))
    assert [each.label for each in after.forks[2:]] == ["3. Red?", "5. Blue?", "4. Green?"]
    assert "This is fork 3." in after.text and not after.comments
    assert (after.forks[-1].words, after.forks[-1].state) == (["As in fork 5, not `fork 3`"], "settled")


def test_a_reference_that_merged_cleanly_follows_if_git_says_whose_it_is_and_is_else_asked_about(merged):
    ours, theirs = asking(BASE, "Red?"), replacing(asking(BASE, "Blue?"), "the legs", "the legs, as fork 3 says")
    plan = merged(BASE, ours, theirs)
    assert "as fork 4 says" in mend_conflicts(plan, Branches(BASE, ours, theirs)).text
    assert "as fork 3 says" in (after := mended(plan)).text and [each.state for each in after.comments] == ["open"]


def test_what_may_be_no_reference_is_not_rewritten(merged):
    after = mended(merged(BASE, asking(BASE, "Red?"), asking(BASE, "Blue?", description="It ships in Q3.")))
    assert "It ships in Q3." in after.text and len(after.comments) == 1


@pytest.mark.parametrize("ours", [answering(BASE, 0, "A"), choosing(BASE, 0, 0)])
@pytest.mark.parametrize("theirs", [answering(BASE, 0, "B"), choosing(BASE, 0, 1)])
def test_different_answers_both_stay_and_settle_nothing(merged, ours, theirs):
    first, second = mended(merged(BASE, ours, theirs)).forks
    assert (first.words, first.state, first.choice, second.words) == (["A", "B"], "open", None, [])


def test_one_decision_made_on_two_days_stands_once(merged):
    ours = choosing(BASE, 0, 1)
    assert mended(merged(BASE, ours, replacing(ours, "Settled on 2", "Settled on 1"))).text == ours.text


def test_a_fork_retitled_under_its_answer_is_asked_again_or_left(merged):
    plan = merged(BASE, replacing(BASE, "Question 1?", "Something else?"), choosing(BASE, 0, 1))
    if not merged.has_base:
        with pytest.raises(UnmendableError, match="rewording fork 1"):
            mended(plan)
        return
    first, _ = mended(plan).forks
    assert (first.title, first.words, first.state) == ("Something else?", ["B"], "open")


def test_a_supersession_follows_its_fork_and_is_never_guessed(merged):
    base = choosing(BASE, 0, 0)
    ours, theirs = asking(base, "Red?"), replacing(asking(base, "Blue?"), ").*\n", ").*\n\nSuperseded by fork 3.\n")
    plan = merged(base, ours, theirs)
    assert "Superseded by fork 4." in mend_conflicts(plan, Branches(base, ours, theirs)).text
    with pytest.raises(UnmendableError, match="supersedes"):
        mended(plan)


def test_both_replies_to_one_comment_stay(merged):
    base, comment = comments.add_comment(WORK, WORK.work.steps[0].line, "Why?")
    ours, theirs = (comments.continue_comment(base, comment, each)[0] for each in ("By hand?", "With what?"))
    after = mended(merged(base, ours, theirs))
    assert [each.said for each in after.comments] == [ours.comments[0].said, theirs.comments[0].said]


def test_the_later_of_two_runs_counts(merged):
    ours, theirs = running(WORK, "2026-05-12 09:00", passed=False), running(WORK, "2026-05-11 09:00", passed=True)
    step = mended(merged(WORK, ours, theirs)).work.steps[0]
    assert len(step.evidence) == 2 and step.state_of(step.verifies[0]) == "failed"


def test_a_word_that_a_check_passed_does_not_hide_one_that_it_failed(merged):
    sides = [steps.add_report(WORK, WORK.work.steps[1], "seen", passed=each) for each in (False, True)]
    assert all(mended(merged(WORK, *each)).work.steps[1].failures for each in (sides, sides[::-1]))


def test_a_tick_and_evidence_both_stay(merged):
    base = parse("# Plan\n\n## Steps\n\n- [ ] 1. Saw\n- [ ] 2. Glue\n")
    ours, theirs = (
        steps.set_state(base, base.work.steps[0], "done"),
        steps.add_evidence(base, base.work.steps[0], "sawn"),
    )
    assert mended(merged(base, ours, theirs)).text == theirs.text.replace("[ ] 1", "[x] 1")


def test_no_approval_stands_for_what_nobody_approved(merged):
    ours, theirs = verdict(WORK, "approved", "Ada"), verdict(replacing(WORK, "board", "plank"), "approved", "Bo")
    ours = verdict(replacing(ours, "# Plan", "# A table"), "approved", "Ada")
    after = mended(merged(WORK, ours, theirs))
    assert (len(after.work.approvals), standing(after)) == (3, "stale")


def test_an_approval_does_not_bury_a_request_for_changes(merged):
    sides = [verdict(WORK, "changes", "Ada"), verdict(WORK, "approved", "Bo")]
    assert [standing(mended(merged(WORK, *each))) for each in (sides, sides[::-1])] == ["changes"] * 2


@pytest.mark.parametrize(
    ("old", "ours", "theirs"),
    [
        ("Saw the board", "Saw the plank", "Split the board"),
        ("by eye\n", "by eye\n- [ ] 3. Paint\n", "by eye\n- [ ] 3. Oil\n"),
        ("[ ] 1", "[x] 1", "[~] 1"),
        ("The second way", "A slow way", "A fast way"),
        ("## Steps", "## Tasks", "## Work"),
        ("by eye\n", "by eye\n\n## Approval\n\nApproved\n", "by eye\n\n## Approval\n\nApproved by Bo\n"),
    ],
)
def test_what_is_risky_is_left_and_the_message_says_so(merged, old, ours, theirs):
    plan = merged(BASE, replacing(BASE, old, ours), replacing(BASE, old, theirs))
    found = [each for each in check(plan, {}) if each.code == "merge-conflict"]
    assert found and all("without risk" in each.message and not list(fixes(plan, each)) for each in found)


@pytest.mark.parametrize(
    "text",
    [
        "<<<<<<< a\none\n",
        "<<<<<<< a\nOne\n=======\n=======\ntwo\n>>>>>>> b\n",
        "<<<<<<< a\n<<<<<<< a\n=======\n>>>>>>> b\n=======\n>>>>>>> b\n",
        "\\<<<<<<< a\none\n=======\ntwo\n> > > > > > > b\n",
    ],
)
def test_markers_that_are_not_as_git_wrote_them_are_left(text):
    with pytest.raises(UnmendableError, match="not as git writes"):
        mend_conflicts(parse(text))


def test_an_editor_is_offered_the_mending_and_no_bare_renumbering(merged):
    plan = merged(BASE, asking(BASE, "Red?"), asking(BASE, "Blue?"))
    found = [each for each in check(plan, {}) if each.code in ("merge-conflict", "duplicate-number")]
    assert {action.run().text for each in found for action in fixes(plan, each)} == {mended(plan).text}


def in_repository(folder, style, *plans):
    for name, plan in zip(("base", "ours", "theirs"), plans, strict=True):
        (folder / name).write_text(plan.text, encoding="utf-8")
    script = f"""git init -qb one; cp base a.plan.md; git add a.plan.md; git commit -qm base
        git checkout -qb two; cp theirs a.plan.md; git commit -qam theirs
        git checkout -q one; cp ours a.plan.md; git commit -qam ours; ! git -c merge.conflictStyle={style} merge two"""
    sh(folder, script)
    return folder / "a.plan.md"


@pytest.mark.parametrize("style", STYLES)
def test_the_command_mends_a_real_merge(tmp_path, style):
    theirs = replacing(asking(answering(BASE, 0, "B"), "Blue?", "yours"), "the legs", "the legs, as fork 3 says")
    path = in_repository(tmp_path, style, BASE, asking(answering(BASE, 0, "A"), "Red?", "mine"), theirs)
    assert "merge-conflict" not in workdoc("check", "--fix", path).stdout
    plan = parse(path.read_text(encoding="utf-8"))
    assert [(each.number, each.words) for each in plan.forks] == [
        (1, ["A", "B"]),
        (2, []),
        (3, ["mine"]),
        (4, ["yours"]),
    ]
    assert "as fork 4 says" in plan.text


def test_the_command_changes_nothing_beside_a_conflict_that_it_leaves(tmp_path):
    sides = (replacing(asking(BASE, f"{each}?"), "board", each) for each in ("Oak", "Ash"))
    before = (path := in_repository(tmp_path, "merge", BASE, *sides)).read_bytes()
    assert "both branches changed “1. Saw the board”" in workdoc("check", "--fix", path).stderr
    assert path.read_bytes() == before


def edited(plan, who, chance):
    """The plan after a few random additions."""
    for turn in range(chance.randint(1, 4)):
        words, index = f"{who} says {turn}", chance.randrange(len(plan.forks))
        one, step = plan.forks[index], chance.choice(plan.work.steps)
        kind = chance.choice(["fork", "fork", "answer", "answer", "choose", "comment", "evidence", "tick", "reply"])
        if kind == "fork":
            plan = asking(plan, f"{who} asks {turn}?", chance.choice(["", words]))
        elif kind == "answer" and one.state != "settled":
            plan = answering(plan, index, words)
        elif kind == "choose" and one.state == "open":
            plan = choosing(plan, index, chance.randrange(2))
        elif kind == "reply" and one.state == "answered":
            plan = forks.reply(plan, one, f"Why, {who}?")
        elif kind == "comment":
            plan, _ = comments.add_comment(
                plan, chance.choice([plan.line_of(one) + chance.choice([0, 2, 5]), step.line]), words
            )
        elif kind == "evidence":
            plan = steps.add_evidence(plan, step, words)
        elif kind == "tick":
            plan = steps.set_state(plan, step, "done")
    return plan


def said_in(plan):
    """Each answer, comment, tick and piece of evidence, with what it stands under."""
    said = {(each.title, part) for each in plan.forks for words in each.words for part in words.split("\n\n")}
    said |= {(each.title, "asked") for each in plan.forks}
    for each in plan.comments:
        owner = plan.fork_at(each.line) or plan.work.step_at(plan.piece_at(each.line).start)
        said.add((owner.title, each.text))
    said |= {(step.title, each.text) for step in plan.work.steps for each in step.evidence}
    return said | {(step.title, "done") for step in plan.work.steps if step.state == "done"}


def branches_for(seed):
    chance = random.Random(seed)
    base = chance.choice([BASE, parse(f"# Plan\n\n{STEPS}\n## Forks\n\n{fork(1)}{fork(2)}".rstrip() + "\n")])
    base = edited(base, "Al", chance) if chance.random() < 0.3 else base
    return base, edited(base, "Bo", chance), edited(base, "Cy", chance)


MOVED_BY_GIT = [111, 615]
"""Seeds for which git puts an answer into another fork, outside any marker."""


@pytest.mark.parametrize("seed", MOVED_BY_GIT)
def test_an_answer_that_git_moved_stops_the_fix_once_more_has_been_typed(merged, seed):
    plan = merged(*branches_for(seed))
    with pytest.raises(UnmendableError, match="git moved"):
        mend_conflicts(replacing(plan, "# Plan", "# My plan"), Branches(*branches_for(seed), plan))


def test_the_command_knows_what_git_wrote(tmp_path):
    path = in_repository(tmp_path, "merge", *branches_for(53))
    plan = parse(path.read_text(encoding="utf-8"))
    assert [each.text for each in branches_of(path, plan)] == [each.text for each in (*branches_for(53), plan)]


def test_everything_stays_under_what_it_was_given_to(merged):
    for seed in [*range(60), *MOVED_BY_GIT]:
        base, ours, theirs = branches_for(seed)
        if not conflict_lines(plan := merged(base, ours, theirs)):
            continue
        said = said_in(ours) | said_in(theirs)
        after = mend_conflicts(plan, Branches(base, ours, theirs, plan))
        assert said_in(after) == said, seed
        assert not conflict_lines(after) and len(after.forks_by_number) == len(after.forks), seed
        settled = {(each.title, each.choice.letter) for each in after.forks if each.state == "settled"}
        chosen = {(each.title, each.choice.letter) for each in ours.forks + theirs.forks if each.choice}
        assert settled == {each for each in chosen if each[0] in dict(settled)}, seed
        with suppress(UnmendableError):
            assert seed in MOVED_BY_GIT or said_in(mend_conflicts(merged(base, ours, theirs, "\r\n"))) == said, seed
