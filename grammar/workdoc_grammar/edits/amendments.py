"""Proposes, accepts and declines amendments: an agent's requests for other terms while the approval stands."""

import re
from collections.abc import Iterator, Sequence

from workdoc_grammar.edits.approvals import Signature, add_approval
from workdoc_grammar.edits.comments import add_amendment, close_comment, continue_comment
from workdoc_grammar.edits.moving import move_step, references
from workdoc_grammar.edits.notes import allow_file
from workdoc_grammar.edits.steps import StepDraft, add_step, find_step, own_words, rewrite_step, set_state
from workdoc_grammar.edits.writing import as_line, replace_columns
from workdoc_grammar.errors import RefusedError, require
from workdoc_grammar.markdown.inline import CODE_SPAN, as_code
from workdoc_grammar.markdown.text import listed
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.amendments import proposed
from workdoc_grammar.queries.approval import left_open, mark_of, skipped_unseen, standing
from workdoc_grammar.queries.terms import is_accepted, terms_of
from workdoc_grammar.threads.amendments import ACCEPTED, DECLINED, Amended
from workdoc_grammar.threads.comments import Comment, is_proposed
from workdoc_grammar.work.checks import Verify
from workdoc_grammar.work.globs import spellings
from workdoc_grammar.work.step import Step


def propose(plan: Plan, reason: str, changes: Sequence[Amended]) -> tuple[Plan, Comment]:
    """Adds the thread below the step that waits for it. It is refused unless it could be accepted."""
    require(not is_accepted(plan), "the work was accepted, so the plan is closed; write a new plan for more work")
    require(standing(plan) == "approved", "no approval stands, so change the plan itself and ask for one")
    require(reason.strip(), "give the reason")
    require(changes, "it asks for no change")
    after, effects = _amended(plan, changes)
    require(after.text != plan.text, "the terms say that already")
    if barred := [name for name in _protected_targets(after) if name not in _protected_targets(plan)]:
        raise RefusedError(f"{barred[0]} is protected, so a step can change it only if you `allow` it too")
    shown = (*changes, *(Amended("effect", text=each) for each in effects))
    require(all(each.changes != shown for each in proposed(plan)), "an amendment asks for that already")
    waiting = [find_step(plan, change.step) for change in changes if change.step] or plan.work.steps[-1:]
    return add_amendment(plan, waiting[0].end - 1 if waiting else 0, reason, shown)


def as_written(check: Verify) -> str:
    """How an amendment names a check."""
    return as_line(as_code(check.name) if check.command else check.text)


def check_named(step: Step, name: str) -> Verify:
    found = [each for each in step.verifies if wording(name) in map(wording, (as_written(each), each.text))]
    checks = listed([f"“{as_written(each)}”" for each in step.verifies]) if step.verifies else "none"
    require(found, f"{step.name} has no check “{name}”; it has {checks}")
    require(len(found) == 1, f"{step.name} has that check {len(found)} times; change the plan itself")
    return found[0]


def _amended(plan: Plan, changes: Sequence[Amended]) -> tuple[Plan, list[str]]:
    """The plan with these changes made, and not signed; and their effects, which the person must be shown too."""
    after, effects = plan, list[str]()
    replaced = next((each.text for each in changes if each.kind == "replace"), "")
    for change in changes:
        after, more = _made(after, change, replaced)
        effects += more
    # A new step comes last, since it may renumber those that the other changes name.
    for change in (each for each in changes if each.kind == "add"):
        check = next((each.text for each in changes if each.kind == "check" and not each.step), "")
        after, more = _with_step(after, StepDraft(change.text, check), change.step)
        effects += more
    allowed = [name for change in changes if change.kind == "allow" for name in _files_in(change)]
    return after, list(dict.fromkeys(map(as_line, [*effects, *_protection_lost(plan, after, allowed)])))


def _made(plan: Plan, change: Amended, replaced: str) -> tuple[Plan, list[str]]:
    if change.kind == "allow":
        for name in _files_in(change):
            plan = allow_file(plan, name)
        return plan, []
    if change.kind == "add" or not change.step:
        return plan, []
    step = find_step(plan, change.step)
    if change.kind == "check":
        old = check_named(step, replaced) if replaced else None
        effects = ["The new check is expected to fail, as the old one was."] if old and old.must_fail else []
        return rewrite_step(plan, step, StepDraft("", change.text), old), effects
    require(step.state != "done", f"{step.name} is done, and stays as it is")
    if change.kind == "skip":
        return set_state(plan, step, "skipped"), []
    effect = f"The step loses its present words, “{own_words(plan, step)}”"
    return rewrite_step(plan, step, StepDraft(change.text)), [effect]


def _files_in(change: Amended) -> list[str]:
    require(names := [span[2].strip() for span in CODE_SPAN.finditer(change.text)], "it names no file")
    return names


def _protection_lost(before: Plan, after: Plan, allowed: Sequence[str]) -> Iterator[str]:
    """A file loses it by being allowed, or in some lists by being a step's target."""
    protected, kept = terms_of(before).protected, {entry.name for entry in terms_of(after).protected}
    gone = [entry for entry in protected if entry.name not in kept]
    folded = [entry._replace(names=tuple(map(str.casefold, entry.names))) for entry in protected]
    covered = [
        name for name in allowed if any(entry.covers(each.casefold()) for entry in folded for each in spellings(name))
    ]
    for name in [*covered, *(entry.name for entry in gone)]:
        yield f"{as_code(name)} is protected. This ends its protection, for every step."
    for entry in gone:
        last = [each for each in before.work.file_entries if each.line == entry.line][-1]
        if reason := entry.text.rpartition(last.names[0])[2].strip("`*_ .:,—–-"):
            yield f"The plan says of {as_code(entry.name)}, “{reason}”"


def _protected_targets(plan: Plan) -> list[str]:
    terms = terms_of(plan)
    allowed = {entry.name for entry in terms.to_change}
    targets = (name for step in plan.work.unskipped_steps for name in step.targets if name not in allowed)
    return [name for name in targets if any(entry.covers(name) for entry in terms.protected)]


def _with_step(plan: Plan, draft: StepDraft, before: str | None) -> tuple[Plan, list[str]]:
    if not before:
        return add_step(plan, draft), []
    place = plan.work.steps.index(following := find_step(plan, before))
    after = add_step(plan, draft, like=following)
    steps = after.work.steps
    after, renames = move_step(after, steps[-1], steps[place], may_pass_gate=True, keeps_words=True)
    moved = renames.keys() & plan.work.steps.indexes_by_number.keys()
    words = (
        " ".join(each[0].lower().split()) for _, each in references(plan) if moved & {*re.findall(r"\d+", each[0])}
    )
    effects = [f"Later steps are renumbered, but where the plan says “{each}”, that stays." for each in words]
    return _with_new_numbers(after, renames), effects


def _with_new_numbers(plan: Plan, renames: dict[str, str]) -> Plan:
    """So that each other amendment is still about the same step."""
    for line in (line for each in proposed(plan) for line in range(each.line, each.end)):
        if (found := re.match(r"[\s>]*[-*+] [A-Za-z ]*?step (\d+)\b", plan.line(line))) and found[1] in renames:
            plan = replace_columns(plan, line, found.span(1), renames[found[1]])
    return plan


def accept(plan: Plan, amendment: Comment, signature: Signature) -> Plan:
    """Makes the changes and, if the approval stood, signs them. It signs nothing else that is new."""
    _require_proposed(amendment)
    after, effects = _amended(close_comment(plan, amendment, ACCEPTED), amendment.changes)
    shown = {wording(each.text) for each in amendment.changes if each.kind == "effect"}
    if unseen_effect := next((each for each in effects if wording(each) not in shown), None):
        raise RefusedError(f"it would do more than it says ({unseen_effect}); decline it, and let the agent ask again")
    if standing(plan) != "approved":
        return after
    asked = [find_step(plan, each.step) for each in amendment.changes if each.kind == "skip" and each.step]
    unseen = {step.text for step in skipped_unseen(plan) if step not in asked}
    skipped = [step for step in after.work.steps if step.state == "skipped" and step.text not in unseen]
    marks = set(map(mark_of, left_open(plan)))
    excused = [each for each in after.threads if each.state != "settled" and mark_of(each) in marks]
    return add_approval(after, signature, plan.work.approvals[-1].why, plan.work.start, skipped, excused)


def decline(plan: Plan, amendment: Comment, why: str = "") -> Plan:
    _require_proposed(amendment)
    return close_comment(*(continue_comment(plan, amendment, why) if why.strip() else (plan, amendment)), DECLINED)


def _require_proposed(amendment: Comment) -> None:
    if not is_proposed(amendment):
        raise RefusedError(f"{amendment.name} is {'settled already' if amendment.changes else 'no amendment'}")
