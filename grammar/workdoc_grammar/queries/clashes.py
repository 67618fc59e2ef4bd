"""Looks up the sides that a contradiction's fork quotes: which lose, and which still bind."""

from collections.abc import Sequence
from contextlib import suppress

from workdoc_grammar.errors import RefusedError
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.quotes import find_quote
from workdoc_grammar.queries.statements import (
    Side,
    Statement,
    answer_statement,
    binding_statements,
    is_answer_of,
    quoted_sides,
    side_of,
    step_statements,
)
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.supersession import ALL_STAND, is_superseded, split_marks


def side_name(side: Side, sides: Sequence[Side]) -> str:
    """The name by which an option refers to `side`."""
    if [other.label for other in sides].count(side.label) > 1:
        return f"The {('first', 'second', 'last')[min(sides.index(side), 2)]}"
    has_rival_answer = any(is_answer_of(other, side) for other in sides)
    return f"{side.label}'s Resolution" if has_rival_answer else side.label


def overrules(side: Side, sides: Sequence[Side]) -> str:
    """The suffix that marks a freely worded option as overruling `side`."""
    name = side_name(side, sides)
    return f"(Overrules {name[0].lower()}{name[1:]}.)"


def losers_under(decision: str, sides: Sequence[Side]) -> list[Side] | None:
    """The sides that an option or a Resolution gives up. None where it does not say."""
    words = comparable(decision)
    if words in ("both stand", "all stand"):
        return []
    winners = [side for side in sides if words == comparable(f"{side_name(side, sides)} stands")]
    if len(winners) == 1:
        return [side for side in sides if side != winners[0]]
    return [side for side in sides if words.endswith(comparable(overrules(side, sides)))] or None


def statement_of(plan: Plan, side: Side) -> Statement | None:
    """The statement that `side` quotes, as it now reads. None if it no longer binds."""
    answers = [answer_statement(plan, fork) for fork in plan.forks if side.is_answer]
    binding = binding_statements(plan)
    for found in [*answers, *binding, *step_statements(plan)]:
        if found and side.is_of(found):
            return found
    # A model may quote the person's answer, which its Resolution puts in other words.
    for found in binding:
        said = found.fork and found.fork.live_input and comparable(found.fork.live_input.text)
        if said and side_of(found).place == side.place and comparable(side.quote) in said:
            return found
    with suppress(RefusedError):
        found = find_quote(plan, side.quote)
        if found.kind == "text" and not found.fork and side.is_of(found) and not is_superseded(found.text):
            return found
    return None


def still_clashing(plan: Plan, fork: Fork) -> list[Statement]:
    """The sides of a settled contradiction's fork, if they all still bind though nobody said that they may."""
    resolution = fork.resolution
    # A Resolution without a seal is from format 1, in which settling the fork was enough.
    if fork.state != "settled" or not resolution or not resolution.sealed or not (sides := quoted_sides(fork)):
        return []
    words, marks = split_marks(resolution.text)
    said = fork.resolved_option.text if fork.resolved_option else words
    if losers_under(said, sides) == [] or comparable(ALL_STAND) in map(comparable, marks):
        return []
    statements = [statement_of(plan, side) for side in sides]
    return [each for each in statements if each] if all(statements) else []
