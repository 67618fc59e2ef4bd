"""Settles a fork by writing its Resolution, and marks the losing side of a contradiction as superseded."""

from collections.abc import Sequence

from workdoc_grammar.edits.forks import answer, append_to_fork, let_stand, set_marker, write_resolution
from workdoc_grammar.edits.guard import changed_fork, same_comments, same_forks
from workdoc_grammar.edits.writing import append_sentence, cut_span, insert_paragraphs
from workdoc_grammar.errors import require
from workdoc_grammar.layout.headings import Marker
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.markdown.text import BOM, Span, sentence_case, shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.clashes import losers_under, side_name, statement_of, still_clashing
from workdoc_grammar.queries.statements import (
    Side,
    Statement,
    is_answer_of,
    quoted_sides,
)
from workdoc_grammar.threads.forks.fork import NO_DECISION, Fork
from workdoc_grammar.threads.options import Option, leading_name, option_named, without_name
from workdoc_grammar.threads.supersession import (
    ALL_STAND,
    Supersession,
    earlier_plans_in,
    mark_columns,
    split_marks,
    supersedes_earlier,
)


def settle(plan: Plan, fork: Fork, option: Option | None, text: str) -> Plan:
    """Writes the Resolution. Where the decision gives up a side of a contradiction, that side is marked."""
    after, settled = write_resolution(plan, fork, option, text)
    sides = quoted_sides(settled)
    if not sides:
        return after
    index, earlier = after.forks.index(settled), fork.resolutions
    losers = losers_under(option.text if option else text, sides)
    picked = fork.answer.option
    is_as_before = earlier and picked and leading_name(earlier[-1].text, fork.options) == picked.label
    if earlier and (losers is not None or not is_as_before):
        after = lift_marks(after, settled, range(after.line_count))
    return overrule(after, after.forks[index], losers or [])


def overrule(plan: Plan, fork: Fork, losers: Sequence[Side]) -> Plan:
    """Marks `losers`, which are sides of the settled contradiction `fork`, as superseded."""
    index, winners = plan.forks.index(fork), [side for side in quoted_sides(fork) if side not in losers]
    for side in losers:
        for winner in winners:
            if is_answer_of(side, winner):
                plan = _restore_resolution(plan, winner)
        if side.earlier_plan:
            plan = _supersede_earlier(plan, plan.forks[index], side.earlier_plan)
        elif (loser := statement_of(plan, side)) and not _is_title_against_earlier(plan, loser, winners):
            for_answer = any(is_answer_of(winner, side) for winner in winners)
            plan = supersede(plan, loser, by=plan.forks[index], in_favour_of_answer=for_answer)
    return plan


def _is_title_against_earlier(plan: Plan, loser: Statement, winners: Sequence[Side]) -> bool:
    """A draft's task may be only in its title, where a mark would become part of the plan's name."""
    return any(side.earlier_plan for side in winners) and plan.line(loser.line).lstrip(BOM).startswith("# ")


def _supersede_earlier(plan: Plan, by: Fork, plan_name: str) -> Plan:
    """The earlier plan is history, so only this one says so."""
    if not by.resolution or plan_name in earlier_plans_in(by.resolution.text):
        return plan
    after = insert_paragraphs(plan, plan.line_of(by) + by.resolution.end, supersedes_earlier(plan_name))
    require(changed_fork(plan, after, by).resolution)
    return after


def let_all_stand(plan: Plan, fork: Fork) -> Plan:
    """Records that a settled contradiction's fork overrules none of its sides."""
    if not fork.resolution or not still_clashing(plan, fork):
        return plan
    after = insert_paragraphs(plan, plan.line_of(fork) + fork.resolution.end, ALL_STAND)
    require(changed_fork(plan, after, fork).resolution)
    return after


def lift_marks(plan: Plan, by: Fork, lines: Sequence[int]) -> Plan:
    """Removes the "Superseded" marks that name the fork `by`. We wrote them, so no text of the person's is lost."""
    for line in sorted(lines, reverse=True):
        owner = plan.fork_at(line)
        if owner and not (owner.resolution and line - plan.line_of(owner) in range(owner.resolution.line, owner.end)):
            continue
        for start, end in reversed(mark_columns(plan.shown_line(line), by.number)):
            if owner and owner.resolution and not split_marks(owner.resolution.text)[0]:
                plan = _resolve_afresh(plan, owner)
            else:
                plan = cut_span(plan, Span(line, start, line, end))
    return plan


def _resolve_afresh(plan: Plan, fork: Fork) -> Plan:
    """Settles a fork from its answer, where its Resolution holds nothing but a "Superseded" mark."""
    assert fork.resolution
    at = plan.line_of(fork)
    emptied = plan.spliced(at + fork.resolution.body, at + fork.end, [])
    return resolve_from_answer(emptied, changed_fork(plan, same_comments(plan, emptied), fork))


def _restore_resolution(plan: Plan, side: Side) -> Plan:
    """Writes again a Resolution that was overruled in favour of its own fork's answer."""
    if statement_of(plan, side):
        return plan
    for fork in plan.forks:
        for slot in fork.slots:
            is_quoted = sentence_case(fork.name) == side.label and comparable(side.quote) in comparable(slot.text)
            if slot.kind == "resolution" and is_quoted:
                return write_resolution(plan, fork, None, split_marks(slot.text)[0])[0]
    return plan


def stands(side: Side, sides: list[Side]) -> str:
    """The text of the option that lets `side` win."""
    return f"{side_name(side, sides)} stands."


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
    """Settles a fork on the person's request. An existing Resolution is kept if it fits the answer."""
    require(fork.state != "settled" or not fork.resolution, f"{fork.name} is settled already")
    if fork.resolution and fork.answer.option in (None, fork.resolved_option):
        return append_to_fork(plan, fork, marker=Marker.SETTLED)[0]
    if fork.is_reworded:
        return let_stand(plan, fork)
    return resolve_from_answer(plan, fork)


def choose(plan: Plan, fork: Fork, option: Option) -> Plan:
    """Records the choice in the Input, and settles the fork on it, unless other words there may qualify it."""
    after = plan if fork.answer.option == option else answer(plan, fork, option.label)
    if fork.answer.kind == "free" and not fork.outdated:
        return after
    return settle(after, changed_fork(plan, after, fork), option, option.in_full)


def accept(plan: Plan, fork: Fork) -> Plan:
    """Records agreement in the Input, and settles the fork on its recommendation."""
    advice = fork.advice
    require(advice, f"{fork.name} has no recommendation to accept")
    assert advice
    agrees_already = fork.answer.kind == "plain" and fork.answer.option == advice.option
    is_unspoken = fork.answer.kind == "empty" or fork.outdated
    require(
        agrees_already or is_unspoken, f"{fork.name} has an answer of yours, which the recommendation would overrule"
    )
    after = plan if agrees_already else answer(plan, fork, "I agree.")
    return settle(
        after, changed_fork(plan, after, fork), advice.option, advice.option.in_full if advice.option else advice.text
    )


def fix_marker(plan: Plan, fork: Fork) -> Plan:
    """Sets the marker that the fork's contents call for."""
    return set_marker(plan, fork, Marker.SETTLED if fork.resolution else Marker.OPEN)


def settle_as_told(plan: Plan, fork: Fork, choice: str | None, resolution: str) -> Plan:
    """Settles a fork with the given Resolution. Refuses one that differs from a plain answer."""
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
