"""The work's diff in the order of its plan: what is outside the terms, then each step's own part."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from workdoc_grammar.markdown.text import counted
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import skipped_unseen
from workdoc_grammar.queries.proof import proof_of
from workdoc_grammar.queries.terms import terms_of
from workdoc_grammar.threads.comments import Comment
from workdoc_grammar.work.globs import is_planned_as
from workdoc_grammar.work.step import Proof, Step
from workdoc_lsp.errors import RequestError
from workdoc_lsp.gate.drift import find_drift
from workdoc_lsp.gate.measuring import OnlyInstalled, measure
from workdoc_lsp.gate.step_marks import Changed, StepMark, already_changed, marks_of, step_key
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.review.following_lines import line_now
from workdoc_lsp.review.rounds import last_round
from workdoc_lsp.vcs.checkout import Checkout
from workdoc_lsp.vcs.diffs import FileDiff, compare

FileDiffs = list[FileDiff]
View = Literal["steps", "files", "comments"]
"""Each step's own part of each file; each file whole; or only what has changed since the last round of comments."""
_States = tuple[str | None, str | None]
"""A file's state before and after. None where it is not there."""


class StepWork(NamedTuple):
    """One step, with its own part of each file."""

    step: Step
    name: str
    proof: Proof | None
    remark: str
    """Why it needs a look, if it does."""
    files: FileDiffs


class WorkDiff(NamedTuple):
    """All that a plan's work has changed."""

    since: str
    protected: FileDiffs
    unplanned: FileDiffs
    steps: list[StepWork]
    rest: FileDiffs
    """What the terms allow, and no step is known to have done."""
    comments: list[tuple[Comment, int | None]]
    """The unsettled comments on code, each with the line that it is now about, or None if that is gone."""
    has_round: bool = False
    """Whether it can be asked what has changed since the last round of comments."""
    view: View = "steps"

    @property
    def rest_title(self) -> str:
        return "In the plan" if self.view == "files" else "In no step"

    @property
    def files(self) -> FileDiffs:
        return [*self.protected, *self.unplanned, *(file for each in self.steps for file in each.files), *self.rest]

    @property
    def summary(self) -> str:
        return f"{counted(len({each.path for each in self.files}), 'file')} changed since {self.since}"


def work_diff(
    found: Found,
    installed: OnlyInstalled,
    step_name: str | None = None,
    *,
    view: View = "steps",
    checkout: Checkout | None = None,
) -> WorkDiff:
    """With a `step_name`, it has only that step. With no round of comments, that view is the one by step."""
    plan, checkout = found.plan, checkout or Checkout(found.workplace)
    changes = measure(found, checkout, installed)
    drift, marks, commented = find_drift(terms_of(plan), changes), marks_of(found), last_round(found)
    began = {**changes.before, **already_changed(found, changes.before)}
    whole = {name: (began.get(name), checkout.now.files.get(name)) for name in changes.changed}
    view = "steps" if view == "comments" and commented is None else view
    parts: dict[Step | None, dict[str, _States]] = defaultdict(dict)
    for name in whole.keys() - {*drift.forbidden, *drift.unplanned, *changes.exempt}:
        by_step = _parts_of(name, changes.before.get(name), whole[name], plan.work.steps, marks)
        for step, (old, new) in [(None, whole[name])] if view == "files" else by_step:
            parts[step][name] = parts[step].get(name, (old,))[0], new
    outside = [{name: whole[name] for name in each} for each in (drift.forbidden, drift.unplanned)]
    since = changes.since
    if view == "comments" and commented is not None:
        since, outside = "your comments", [_since(commented, each) for each in outside]
        undone = {name: (None, checkout.now.files.get(name)) for name in commented.keys() - whole.keys()}
        # A file goes under the last step that changed it.
        owners = {name: step for step in [None, *plan.work.steps] for name in parts[step]}
        parts = defaultdict(dict)
        for name, states in _since(commented, {name: whole[name] for name in owners} | undone).items():
            parts[owners.get(name)][name] = states

    def diffs(states: dict[str, _States]) -> FileDiffs:
        before, after = ({name: state for name, pair in states.items() if (state := pair[side])} for side in (0, 1))
        unseen = [FileDiff(name, "changed", note="git ignores it") for name, pair in states.items() if not any(pair)]
        return [*compare(checkout, before, after), *unseen]

    tree = checkout.tree if any(step.evidence for step in [*plan.work.steps, *plan.work.checks]) else None

    def work_of(step: Step) -> StepWork:
        name, proof = plan.work.steps.name_of(step), proof_of(plan, step, tree)
        return StepWork(step, name, proof, _remark(plan, step, proof), diffs(parts[step]))

    if step_name:
        if len(named := plan.work.steps.named(step_name)) != 1:
            raise RequestError(f"There is no step {step_name}, or there are several.")
        return WorkDiff(f"{since}, by {named[0].name}", [], [], [work_of(named[0])], [], [])
    protected, unplanned = map(diffs, outside)
    comments = [(each, line_now(found, each.at)) for each in plan.comments if each.at and each.state != "settled"]
    steps = list(map(work_of, plan.work.steps))
    return WorkDiff(since, protected, unplanned, steps, diffs(parts[None]), comments, commented is not None, view)


def _since(commented: Changed, files: Mapping[str, _States]) -> dict[str, _States]:
    """Those that have changed since a round of comments, from how they were then."""
    then = {name: (commented[name][1] if name in commented else old, now) for name, (old, now) in files.items()}
    return {name: (old, now) for name, (old, now) in then.items() if old != now or name not in commented}


def _parts_of(
    name: str, base: str | None, whole: _States, steps: Sequence[Step], marks: Sequence[StepMark]
) -> Iterator[tuple[Step | None, _States]]:
    """Each change of one file, with the step that made it. A mark is no use once the trunk has changed the file."""
    old, now = whole
    usable = marks if all(mark.files.get(name, [base])[0] == base for mark in marks) else []
    by_key = {step_key(step): step for step in steps}
    in_hand = next((step for step in steps if step.state == "in_progress"), None) if usable or not marks else None
    moments = [(by_key.get(mark.step or ""), mark.files.get(name, [base, old])[1]) for mark in usable]
    naming = [step for step in steps if any(is_planned_as(each, name) for each in step.named_files)]
    # A step that was ticked by hand has no mark, so its work would seem to be the next one's.
    unmarked = [step for step in naming if step.state == "done" and all(step != owner for owner, _ in moments)]
    for owner, new in [*moments, (in_hand, now)]:
        if new != old:
            yield from ((each, (old, new)) for each in _owners(owner, naming, unmarked))
        old = new


def _owners(in_hand: Step | None, naming: list[Step], unmarked: list[Step]) -> Sequence[Step | None]:
    if unmarked:
        return [*unmarked, *([in_hand] if in_hand in naming else [])]
    if in_hand:
        return [in_hand]
    # It was changed between steps, as by a later fix.
    return [step for step in naming if step.state == "done"][-1:] or naming or [None]


def _remark(plan: Plan, step: Step, proof: Proof | None) -> str:
    if step.state == "skipped":
        return "was skipped after the approval" if step in skipped_unseen(plan) else "was skipped"
    if proof == "passed":
        has_command = step.runnable or (not step.verifies and any(check.runnable for check in plan.work.checks))
        return "" if has_command else "is proved only by someone's word"
    return {"failed": "failed its check", "missing": "has no proof", "outdated": "has proof that is out of date"}.get(
        proof or "", ""
    )


def describe_diff(diff: WorkDiff, *, with_patches: bool = True) -> dict[str, Any]:
    """As JSON."""

    def files(diffs: FileDiffs, **more: str) -> list[dict[str, Any]]:
        return [
            {name: value for name, value in each._asdict().items() if with_patches or name != "patch"}
            | {"added": each.count("+"), "removed": each.count("-"), **more}
            | {"line": next((line.new for line in each.lines() if line.sign in "+-"), 1)}
            for each in diffs
        ]

    steps = [
        {"number": each.name, "title": each.step.title, "state": each.step.state, "proof": each.proof}
        | {"remark": each.remark, "files": files(each.files)}
        for each in diff.steps
    ]
    outside = files(diff.protected, why="protected") + files(diff.unplanned, why="unplanned")
    comments = [
        {"ref": each.ref, "path": each.at and each.at.path, "line": line, "state": each.state, "text": each.text}
        for each, line in diff.comments
    ]
    about = {"since": diff.since, "has_round": diff.has_round}
    return about | {"steps": steps, "outside": outside, "rest": files(diff.rest), "comments": comments}
