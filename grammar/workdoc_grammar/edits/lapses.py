"""Undoes a supersession whose reason no longer holds, and asks the person again."""

from workdoc_grammar.edits.new_forks import add_fork, contradiction_draft
from workdoc_grammar.edits.settling import lift_marks
from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.clashes import statement_of
from workdoc_grammar.queries.lapses import Lapse, MarkedStatement
from workdoc_grammar.queries.statements import (
    Side,
    Statement,
    binding_statements,
    quoted_sides,
    resolution_statement,
    side_of,
    step_statements,
)
from workdoc_grammar.threads.supersession import split_marks


def ask_again(plan: Plan, lapse: Lapse) -> Plan:
    """Removes the "Superseded" marks, and opens a fork between each restored statement and the current decision."""
    lifted = lift_marks(plan, lapse.by, [line for mark in lapse.marks for line in range(mark.line, mark.end)])
    before = set(map(side_of, _in_force(plan)))
    losers = [side for side in map(side_of, _in_force(lifted)) if side not in before]
    losers = losers or [_side_of(mark) for mark in lapse.marks]
    after = lifted
    for loser in dict.fromkeys(losers):
        draft = contradiction_draft(_rival(plan, lifted, lapse, loser), loser)
        why = (
            f"{sentence_case(lapse.what)} has changed since {lapse.by.name} overruled the second of these, "
            "so that binds again."
        )
        after = add_fork(after, draft._replace(description=why))
    return after


def _in_force(plan: Plan) -> list[Statement]:
    return binding_statements(plan) + step_statements(plan)


def _side_of(mark: MarkedStatement) -> Side:
    """The side for a superseded statement that is only prose, or that another fork has overruled too."""
    label = sentence_case(mark.fork.name) if mark.fork else "The plan"
    return Side(label, split_marks(mark.text)[0])


def _rival(plan: Plan, lifted: Plan, lapse: Lapse, loser: Side) -> Side:
    """The winning statement as it now reads or, if that is gone, the Resolution of the fork that ruled."""
    if lapse.winner is lapse.by:
        for side in quoted_sides(lapse.by):
            if side.place != loser.place and (other := statement_of(lifted, side)):
                return side_of(other)
    for fork in filter(None, [lapse.winner, lapse.by]):
        if statement := resolution_statement(plan, fork):
            return Side(statement.label, split_marks(statement.text)[0])
    assert lapse.by.resolution
    return Side(sentence_case(lapse.by.name), split_marks(lapse.by.resolution.text)[0])
