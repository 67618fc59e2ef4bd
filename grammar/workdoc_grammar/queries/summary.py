"""Sums a plan up as plain data, with all that is wanted of it once its work is over."""

import re
from typing import Any, Literal, NamedTuple

from workdoc_grammar.markdown.paths import paths_in, unescaped
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import standing
from workdoc_grammar.queries.lapses import overruled_elsewhere
from workdoc_grammar.queries.terms import is_accepted, terms_of

Stage = Literal["closed", "under way", "other"]
Authority = Literal["approved", "rejected", "unapproved", "not asked"]
"""`not asked` is for another tool's plan that has no verdict."""

_DATED = r"(\d{4}-\d\d-\d\d-.+?)(?:-(?:design|spec|plan|implementation))*\.md"


class Summary(NamedTuple):
    """What is known of a plan beside its decisions. File names are as the plan spells them."""

    title: str
    work: str
    """The same for the documents of one piece of work."""
    authority: Authority
    signer: str
    start: str | None
    """The commit at which its work began."""
    changed: list[str]
    """By its acceptance."""
    targets: list[str]
    scope: list[str]
    mentioned: list[str]
    overrules: list[Any]
    """For each decision of an earlier plan that it supersedes: that plan, the quote, and its own fork's line."""


def stage_of(plan: Plan) -> Stage:
    """A plan is under way if it was approved, in any format, and has steps left."""
    if is_accepted(plan) or standing(plan) == "rejected":
        return "closed"
    last = plan.work.approvals[-1] if plan.work.approvals else None
    return "under way" if last and last.verdict == "approved" and last.digest and plan.work.first_due else "other"


def summary_of(plan: Plan, name: str) -> Summary:
    work, acceptance = plan.work, plan.work.record.acceptance
    piece, has_title = _work_of(plan, name), any(row.kind == "heading" and row.level == 1 for row in work.rows)
    mentioned = (path.name for row in work.rows for path in paths_in(unescaped(row.full_text)))
    return Summary(
        plan.title if has_title or not piece.endswith("/") else piece.split("/")[-2],
        piece,
        _authority(plan),
        next((each.signer for each in reversed(work.approvals) if each.signer), ""),
        work.start and work.start.commit,
        [name for name, _ in acceptance.changed] if acceptance else [],
        list({name: None for step in work.unskipped_steps for name in step.targets}),
        terms_of(plan).scope,
        sorted(set(mentioned) - {name for entry in terms_of(plan).protected for name in entry.names}),
        [
            (side.earlier_plan, side.quote, plan.line_of(fork))
            for fork in plan.forks
            for side in overruled_elsewhere(plan, fork)
        ],
    )


def _work_of(plan: Plan, name: str) -> str:
    """A design and its plan may also be known by one dated name."""
    if plan.dialect.folder and (folder := re.match(plan.dialect.folder, name, re.I)):
        return folder[0]
    dated = plan.dialect.is_foreign and re.fullmatch(_DATED, name.rpartition("/")[2])
    return dated[1] if dated else name


def _authority(plan: Plan) -> Authority:
    """An approval from an earlier release has no terms, and cannot be checked against the text."""
    last = plan.work.approvals[-1] if plan.work.approvals else None
    if is_accepted(plan) or standing(plan) == "approved":
        return "approved"
    if not last:
        return "not asked" if plan.dialect.is_foreign else "unapproved"
    if last.verdict == "approved" and last.digest and not last.terms:
        return "approved"
    return "rejected" if last.verdict == "rejected" else "unapproved"
