"""Settling a fork, and with it the losing side of a contradiction."""

from workdoc_grammar.edits.forks import answer, append_to_fork, set_marker, write_resolution
from workdoc_grammar.edits.guard import changed_fork, same_forks
from workdoc_grammar.edits.writing import append_sentence, insert_paragraphs
from workdoc_grammar.errors import require
from workdoc_grammar.layout.headings import Marker
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.statements import (
    Side,
    Statement,
    answer_statement,
    binding_statements,
    is_answer_of,
    quoted_sides,
    step_statement,
)
from workdoc_grammar.threads.forks.fork import NO_DECISION, Fork
from workdoc_grammar.threads.options import Option, leading_name, option_named, without_name
from workdoc_grammar.threads.supersession import Supersession


def settle(plan: Plan, fork: Fork, option: Option | None, text: str) -> Plan:
    """Writes the Resolution. Where the option says that one side of a contradiction stands, the others lose."""
    after, settled = write_resolution(plan, fork, option, text)
    sides = quoted_sides(settled)
    winners = [side for side in sides if option and comparable(option.text) == comparable(stands(side, sides))]
    if len(winners) != 1:
        return after
    for side in sides:
        if side != winners[0] and (loser := _statement_of(after, side)):
            after = supersede(after, loser, by=settled, in_favour_of_answer=is_answer_of(winners[0], side))
    return after


def stands(side: Side, sides: list[Side]) -> str:
    """The option that lets one side win."""
    if [other.label for other in sides].count(side.label) > 1:
        return f"The {('first', 'second', 'last')[min(sides.index(side), 2)]} stands."
    has_rival_answer = any(is_answer_of(other, side) for other in sides)
    return f"{side.label}'s Resolution stands." if has_rival_answer else f"{side.label} stands."


def _statement_of(plan: Plan, side: Side) -> Statement | None:
    answers = [answer_statement(plan, fork) for fork in plan.forks if side.is_answer]
    return next(
        (
            found
            for found in [*answers, *binding_statements(plan), *map(step_statement, plan.work.steps)]
            if found and side.is_of(found)
        ),
        None,
    )


def supersede(plan: Plan, loser: Statement, *, by: Fork, in_favour_of_answer: bool = False) -> Plan:
    """Marks a statement so that it binds no longer. Its words stay."""
    require(by.number is not None, f"{by.name} needs a number before it can supersede anything")
    require(loser.fork is not by, "a fork cannot supersede itself")
    assert by.number is not None
    mark = Supersession(by.number).mark
    fork = loser.fork
    if not fork:
        return same_forks(plan, append_sentence(plan, loser.end - 1, mark))
    if not fork.resolution:
        return write_resolution(plan, fork, None, mark)[0]
    if loser.kind == "answer" and fork.answer.option != fork.resolved_option:
        mark = Supersession(by.number, of_answer=True).mark
    after = insert_paragraphs(plan, plan.line_of(fork) + fork.resolution.end, mark)
    marked = changed_fork(plan, after, fork)
    require(marked.superseded)
    return resolve_from_answer(after, marked) if in_favour_of_answer else after


def resolve_from_answer(plan: Plan, fork: Fork) -> Plan:
    """Settles a fork on what its Input says, word for word where that is free text."""
    said = fork.answer
    if said.option:
        return settle(plan, fork, said.option, said.option.in_full)
    if said.kind == "plain" and fork.advice:
        return settle(plan, fork, None, fork.advice.text)
    return settle(plan, fork, None, said.text or NO_DECISION)


def mark_resolved(plan: Plan, fork: Fork) -> Plan:
    """The human's own way to settle. It keeps a Resolution that is there already and fits the answer."""
    require(fork.state != "settled" or not fork.resolution, f"{fork.name} is settled already")
    if fork.resolution and fork.answer.option in (None, fork.resolved_option):
        return append_to_fork(plan, fork, marker=Marker.SETTLED)[0]
    return resolve_from_answer(plan, fork)


def choose(plan: Plan, fork: Fork, option: Option) -> Plan:
    """Records the choice in the Input, and settles the fork on it."""
    after = plan if fork.answer.option == option else answer(plan, fork, option.label)
    return settle(after, changed_fork(plan, after, fork), option, option.in_full)


def accept(plan: Plan, fork: Fork) -> Plan:
    """Records agreement in the Input, and settles the fork on its recommendation."""
    advice = fork.advice
    require(advice, f"{fork.name} has no recommendation to accept")
    assert advice
    agrees_already = fork.answer.kind == "plain" and fork.answer.option == advice.option
    after = plan if agrees_already else answer(plan, fork, "I agree.")
    return settle(
        after, changed_fork(plan, after, fork), advice.option, advice.option.in_full if advice.option else advice.text
    )


def fix_marker(plan: Plan, fork: Fork) -> Plan:
    """Sets the marker that the fork's contents call for."""
    return set_marker(plan, fork, Marker.SETTLED if fork.resolution else Marker.OPEN)


def settle_as_told(plan: Plan, fork: Fork, choice: str | None, resolution: str) -> Plan:
    """Settles on someone's write-up, provided that it does not differ from a plain answer."""
    name = (
        choice.casefold().removeprefix("option").strip(" .").upper()
        if choice
        else leading_name(resolution, fork.options, strict=True)
    )
    option: Option | None = option_named(fork.options, name) if name else None
    require(option or not choice, f"{shorten(choice or '', 20)} is not an option of {fork.name}")
    if picked := fork.answer.option:
        require(option in (None, picked), f"the human chose {picked.label} in {fork.name}, not {name}")
        option = picked
    text = without_name(resolution, option.label) if option else resolution
    require(text.strip() or option, "the resolution is empty")
    return settle(plan, fork, option, text.strip() or (option.text if option else ""))
