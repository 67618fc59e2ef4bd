"""Reports binding statements that contradict each other, and offers to turn them into a fork."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from typing import NamedTuple

from workdoc_grammar.edits.lapses import ask_again
from workdoc_grammar.edits.new_forks import add_fork, contradiction_draft
from workdoc_grammar.edits.settling import let_all_stand, overrule, resolve_from_answer, stands
from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.paths import folders_above
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import listed, sentence_case, shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.clashes import still_clashing
from workdoc_grammar.queries.lapses import lapses
from workdoc_grammar.queries.quote_index import QuoteIndex
from workdoc_grammar.queries.statements import (
    Statement,
    answer_statement,
    binding_statements,
    file_statement,
    quoted_sides,
    resolution_statement,
    side_of,
    step_statement,
)
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.options import option_named
from workdoc_grammar.threads.references import find_references
from workdoc_grammar.threads.supersession import is_superseded
from workdoc_lsp.lint.action import Action, in_last_fork
from workdoc_lsp.lint.contradictions.prose.claims import without_label
from workdoc_lsp.lint.contradictions.prose.comparing import find_conflicts
from workdoc_lsp.lint.finding import Finding, Severity
from workdoc_lsp.lint.rule import Rule

# A sentence that weighs or rejects an option does not rely on it.
_HEDGE = pattern(
    r"\b(?:if|unless|whether|not|no|never|unlike|instead|rather|than|over|rejected|dropped|against|either|or|would"
    r"|had|should|were|was|earlier|previously|replaces|supersedes?)\b|n['’]t\b",
    re.I,
)


class _Clash(NamedTuple):
    """Two statements that contradict each other. The finding goes on `here`."""

    here: Statement
    there: Statement
    message: str
    is_suspicion: bool = False


def check(plan: Plan) -> Iterator[Finding]:
    statements = binding_statements(plan)
    clashes = [
        *_answers_against_resolutions(plan),
        *_reliance_on_options(plan, statements),
        *_files_both_ways(plan),
        *_in_prose(plan, statements),
    ]
    forks_quoting = cache(QuoteIndex(plan.forks if clashes else ()).forks_quoting)
    reported = set()
    for here, there, message, is_suspicion in clashes:
        pair = frozenset([here.line, there.line])
        if pair not in reported and forks_quoting(here).isdisjoint(forks_quoting(there)):
            reported.add(pair)
            severity: Severity | None = "warning" if is_suspicion else None
            yield Finding(plan.line_span(here.line), message, severity, sides=(here, there), is_suspicion=is_suspicion)
    yield from _left_standing(plan)
    yield from _lapsed(plan)


def _lapsed(plan: Plan) -> Iterator[Finding]:
    for by, marks, _, what in lapses(plan):
        lines = listed([str(mark.line + 1) for mark in marks])
        message = (
            f"{sentence_case(what)} has changed since {by.name} overruled what is at line {lines}. "
            "Save, or run a pass, to be asked whether that stands again."
        )
        yield Finding(plan.line_span(plan.line_of(by)), message)


def _left_standing(plan: Plan) -> Iterator[Finding]:
    for fork in plan.forks:
        if sides := still_clashing(plan, fork):
            quotes = listed([f"“{shorten(plain(side.text), 50)}” (line {side.line + 1})" for side in sides])
            message = (
                f"{sentence_case(fork.name)} is settled, but {quotes} still both bind. "
                "Say which stands, or that both do; a pass with a model can too."
            )
            yield Finding(plan.line_span(plan.line_of(fork)), message)


def _verdicts_on_sides(plan: Plan, fork: Fork) -> Iterator[Action]:
    sides = quoted_sides(fork)
    for side in sides:
        losers = [other for other in sides if other != side]
        yield Action(stands(side, sides).rstrip("."), partial(overrule, plan, fork, losers))
    yield Action("Both stand", partial(let_all_stand, plan, fork))


def _answers_against_resolutions(plan: Plan) -> Iterator[_Clash]:
    for fork in plan.forks:
        picked, resolved = fork.answer.option, fork.resolved_option
        if not picked or not resolved or picked == resolved:
            continue
        answer, resolution = answer_statement(plan, fork), resolution_statement(plan, fork)
        if answer and resolution:
            message = (
                f"The Input of {fork.name} picks {picked.label}, but its Resolution says {resolved.label}. "
                "Resolve it again from the answer, or turn this into a fork."
            )
            yield _Clash(resolution, answer, message)


def _reliance_on_options(plan: Plan, statements: list[Statement]) -> Iterator[_Clash]:
    by_fork = {statement.fork: statement for statement in statements}
    for statement in statements:
        for number, name in _relied_on(statement.text):
            other = plan.fork_numbered(number)
            if not other or other is statement.fork or other not in by_fork or not other.choice:
                continue
            if option_named(other.options, name) not in (None, other.choice):
                message = (
                    f"This relies on {name} in fork {number}, but fork {number} chose {other.choice.label} "
                    f"(“{shorten(other.choice.text, 40)}”). Change one of them, or turn this into a fork."
                )
                yield _Clash(statement, by_fork[other], message)


def _files_both_ways(plan: Plan) -> Iterator[_Clash]:
    work = plan.work
    staying = {file.name: file for file in work.files if not file.changes}
    changes = [(file.name, file_statement(file)) for file in work.files if file.changes and file.name in staying]
    exceptions = {file.name for file in work.files if file.changes}
    steps = [step for step in work.unskipped_steps if not is_superseded(step.text)] if staying else []
    changes += [
        (t, step_statement(step)) for step in steps for t in step.targets if t in staying or t not in exceptions
    ]
    for name, statement in changes:
        if kept := next(filter(None, map(staying.get, [name, *folders_above(name)])), None):
            message = (
                f"{name} is to change, but it is listed as unchanged. Take it out of one, or turn this into a fork."
            )
            yield _Clash(statement, file_statement(kept), message)


def _in_prose(plan: Plan, statements: list[Statement]) -> Iterator[_Clash]:
    # A contradiction's own fork restates the side that won.
    stated = [s for s in statements if s.kind != "file" and not (s.fork and quoted_sides(s.fork))]
    stated.sort(key=lambda statement: statement.line)
    for conflict in find_conflicts([statement.text for statement in stated]):
        earlier, later = stated[conflict.earlier], stated[conflict.later]
        if _are_listed_apart(plan, earlier, later):
            continue
        this, that = (shorten(without_label(side.text), 90) for side in (later, earlier))
        message = (
            f"“{this}” seems to contradict “{that}” (line {earlier.line + 1}). "
            "If it does, change one of them, or turn this into a fork."
        )
        yield _Clash(later, earlier, message, is_suspicion=True)


def _are_listed_apart(plan: Plan, one: Statement, other: Statement) -> bool:
    """Headings that divide a list, such as "Staging" and "Production", are part of its items' subjects."""
    return not one.fork and one.kind == other.kind and plan.index_at(one.line) != plan.index_at(other.line)


@lru_cache(maxsize=16384)
def _relied_on(text: str) -> tuple[tuple[int, str], ...]:
    return tuple(
        (reference.number, reference.option)
        for sentence in re.split(r"(?<=[.;!?])\s+", text)
        if not _HEDGE.search(sentence)
        for reference in find_references(sentence)
        if reference.number is not None and reference.option
    )


def fixes(plan: Plan, finding: Finding) -> Iterator[Action]:
    if not finding.sides:
        settled = plan.fork_at(finding.span.line)
        if lapse := next((each for each in lapses(plan) if each.by is settled), None):
            yield Action("Ask again which stands", partial(ask_again, plan, lapse), cursor=in_last_fork)
        elif settled:
            yield from _verdicts_on_sides(plan, settled)
        return
    here, there = finding.sides
    draft = contradiction_draft(side_of(there), side_of(here))
    yield Action("Turn this contradiction into a fork", lambda: add_fork(plan, draft), cursor=in_last_fork)
    if (fork := here.fork) and fork is there.fork:
        yield Action("Resolve again from the answer", lambda: resolve_from_answer(plan, fork))


RULE = Rule(
    "contradiction",
    "error",
    "Two binding statements cannot both hold: an answer differs from its Resolution, a statement relies on an "
    "option that another fork did not choose, a file is both to change and to stay, a contradiction's fork was "
    "settled and overruled neither side, or what a statement was superseded in favour of has changed. "
    "It is a warning, from which rules open no fork, where two statements in "
    "prose have the same words for their subject, and either give amounts that cannot both hold, or one plainly "
    "forbids what the other allows or makes optional what the other requires.",
    check,
    fixes,
)
