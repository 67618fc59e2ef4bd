"""The work's diff in the order of its plan: what is outside the terms, then each step's own part."""

from collections.abc import Collection, Iterator, Mapping, Sequence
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
from workdoc_lsp.gate.drift import Changes, find_drift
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
_Group = Step | Literal["protected", "unplanned"] | None
_Groups = dict[_Group, dict[str, _States]]
"""In the order in which they are shown. None is for the files of no step."""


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
    unread: Collection[str] = ()
    """The files beyond the first few, where only those were asked for."""

    @property
    def rest_title(self) -> str:
        return "In the plan" if self.view == "files" else "In no step"

    @property
    def files(self) -> FileDiffs:
        return [*self.protected, *self.unplanned, *(file for each in self.steps for file in each.files), *self.rest]

    @property
    def summary(self) -> str:
        return f"{counted(len({*self.unread, *(each.path for each in self.files)}), 'file')} changed since {self.since}"


def work_diff(
    found: Found,
    installed: OnlyInstalled,
    step_name: str | None = None,
    *,
    view: View = "steps",
    checkout: Checkout | None = None,
    most_files: int | None = None,
) -> WorkDiff:
    """With a `step_name`, it has only that step. With no round of comments, that view is the one by step."""
    plan, checkout, commented = found.plan, checkout or Checkout(found.workplace), last_round(found)
    view = "steps" if view == "comments" and commented is None else view
    changes = measure(found, checkout, installed)
    groups, since = _grouped(found, changes, checkout.now.files, is_by_step=view != "files"), changes.since
    if view == "comments" and commented is not None:
        groups, since = _since_round(groups, commented, checkout.now.files), "your comments"
    groups, unread = _first_of(groups, most_files)

    def diffs(group: _Group) -> FileDiffs:
        states = groups[group]
        before, after = ({name: state for name, pair in states.items() if (state := pair[side])} for side in (0, 1))
        unseen = [FileDiff(name, "changed", note="git ignores it") for name, pair in states.items() if not any(pair)]
        return [*compare(checkout, before, after), *unseen]

    tree = checkout.tree if any(step.evidence for step in [*plan.work.steps, *plan.work.checks]) else None

    def work_of(step: Step) -> StepWork:
        name, proof = plan.work.steps.name_of(step), proof_of(plan, step, tree)
        return StepWork(step, name, proof, _remark(plan, step, proof), diffs(step))

    if step_name:
        if len(named := plan.work.steps.named(step_name)) != 1:
            raise RequestError(f"There is no step {step_name}, or there are several.")
        return WorkDiff(f"{since}, by {named[0].name}", [], [], [work_of(named[0])], [], [])
    comments = [(each, line_now(found, each.at)) for each in plan.comments if each.at and each.state != "settled"]
    steps, has_round = list(map(work_of, plan.work.steps)), commented is not None
    return WorkDiff(
        since, diffs("protected"), diffs("unplanned"), steps, diffs(None), comments, has_round, view, unread
    )


def _grouped(found: Found, changes: Changes, now: Mapping[str, str], *, is_by_step: bool) -> _Groups:
    steps, drift, marks = found.plan.work.steps, find_drift(terms_of(found.plan), changes), marks_of(found)
    began = {**changes.before, **already_changed(found, changes.before)}
    whole = {name: (began.get(name), now.get(name)) for name in changes.changed}
    groups: _Groups = {
        "protected": {name: whole[name] for name in drift.forbidden},
        "unplanned": {name: whole[name] for name in drift.unplanned},
        **{step: {} for step in steps},
        None: {},
    }
    for name in sorted(whole.keys() - {*drift.forbidden, *drift.unplanned, *changes.exempt}):
        parts = _parts_of(name, changes.before.get(name), whole[name], steps, marks)
        for step, (old, new) in parts if is_by_step else [(None, whole[name])]:
            groups[step][name] = groups[step].get(name, (old,))[0], new
    return groups


def _since_round(groups: _Groups, commented: Changed, now: Mapping[str, str]) -> _Groups:
    """Each file goes whole under the last step that changed it."""
    in_order = [None, *(group for group in groups if group)]
    owners = {name: group for group in in_order for name in groups[group]}
    first = {name: old for group in reversed(groups) for name, (old, _) in groups[group].items()}
    whole = {name: (first.get(name), now.get(name)) for name in [*owners, *commented]}
    regrouped: _Groups = {group: {} for group in groups}
    for name, states in _since(commented, whole).items():
        regrouped[owners.get(name)][name] = states
    return regrouped


def _first_of(groups: _Groups, most: int | None) -> tuple[_Groups, set[str]]:
    """With the names of the files that are left out."""
    entries = [(group, name) for group, files in groups.items() for name in files]
    first: _Groups = {group: {} for group in groups}
    for group, name in entries[:most]:
        first[group][name] = groups[group][name]
    return first, {name for _, name in entries[len(entries[:most]) :]}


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
