"""Reports git's merge conflict markers, and mends those where both branches only added."""

from collections.abc import Iterator
from typing import NamedTuple

from workdoc_grammar.edits.conflicts import mend_conflicts
from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.conflicts import UnmendableError, conflict_lines
from workdoc_lsp.lint.action import Action
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule


class _Obstacle(NamedTuple):
    why: str = ""
    line: int = 0


@remembered
def _obstacle(plan: Plan) -> _Obstacle:
    try:
        mend_conflicts(plan)
    except UnmendableError as error:
        return _Obstacle(str(error), error.line)
    return _Obstacle()


def check(plan: Plan) -> Iterator[Finding]:
    if not (lines := conflict_lines(plan)):
        return
    why, at = _obstacle(plan)
    advice = "Its fix keeps what both branches added."
    if why:
        advice = f"Its text cannot be mended without risk: {why}. Resolve that by hand, near line {at + 1}."
    for line in lines:
        yield Finding(plan.line_span(line), f"This marks a merge conflict. {advice}")


def fixes(plan: Plan, finding: Finding) -> Iterator[Action]:
    if not _obstacle(plan).why:
        yield Action("Keep what both branches added", lambda: mend_conflicts(plan), safe=True)


RULE = Rule(
    "merge-conflict",
    "error",
    "The plan holds the markers of a merge conflict. No pass or approval runs until they are gone. "
    "The fix keeps the forks, answers, comments and evidence of both branches.",
    check,
    fixes,
    is_routine=True,
)
