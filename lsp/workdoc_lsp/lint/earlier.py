"""Compares a plan with its earlier versions, for the rules and views that report changes."""

from typing import Protocol

from workdoc_grammar.markdown.text import listed, shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.changes import Difference, differences, unread_edits

_MOST_NAMED = 3


class Earlier(Protocol):
    """A source of a plan's earlier versions. `memory.history.History` implements it."""

    @property
    def judged(self) -> Plan | None:
        """As it was at its last verdict."""

    @property
    def passed(self) -> Plan | None:
        """As the last pass left it."""


def name_changes(plan: Plan, earlier: Earlier | None) -> str:
    """What differs from the plan that was last judged, to end a sentence. Empty where that is not known."""
    judged = earlier and earlier.judged
    found = differences(judged, plan) if judged else []
    named = []
    for each in found[:_MOST_NAMED]:
        where = "" if each.kind == "removed" else f" (line {each.line + 1})"
        named.append(f"{each.kind} “{shorten(each.block.gist, 50)}”{where}")
    if len(found) > _MOST_NAMED:
        named.append(f"{len(found) - _MOST_NAMED} more")
    return f": {listed(named)}" if named else ""


def unread(plan: Plan, earlier: Earlier | None) -> list[Difference]:
    passed = earlier and earlier.passed
    return unread_edits(passed, plan) if passed and passed is not plan else []
