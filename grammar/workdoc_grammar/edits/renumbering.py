"""Gives new numbers to forks that two branches numbered alike, and has each branch's references follow."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from workdoc_grammar.edits.comments import add_remark
from workdoc_grammar.edits.forks import renumber
from workdoc_grammar.edits.writing import replace_columns
from workdoc_grammar.errors import require
from workdoc_grammar.markdown.text import bare
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.seal import SEAL, seal_digest
from workdoc_grammar.threads.references import Reference, find_references
from workdoc_grammar.threads.supersession import mark_columns


class _Move(NamedTuple):
    branch: int
    to: int


def renumber_added(plan: Plan, added: Mapping[int, int], branch_of: Callable[[int], int | None]) -> Plan:
    """`added` has the branch of each new fork, by its index. `branch_of` says whose a line is, if that is known.

    A reference that may mean either fork stays, and gets a comment that waits for the person.
    """
    taken = {fork.number for index, fork in enumerate(plan.forks) if index not in added}
    after, moves = plan, dict[int, _Move]()
    for index, branch in sorted(added.items(), key=lambda each: each[::-1]):
        number = plan.forks[index].number
        if number is not None and number in taken:
            moves[number] = _Move(branch, after.next_number)
            after = renumber(after, after.forks[index])
        taken.add(number)
    unclear: dict[int, int] = {}
    for reference in reversed(list(_references(after)) if moves else []):
        line, number = reference.line, reference.number or 0
        if not (move := moves.get(number)) or (whose := branch_of(line)) not in (None, move.branch):
            continue
        if whose is not None and reference.certain:
            digits = re.compile(r"\d+").search(after.line(line), reference.column)
            assert digits
            after = replace_columns(after, line, digits.span(), str(move.to))
        else:
            why = f"both branches added a fork {number}, and either may be the one that supersedes"
            require(not mark_columns(after.line(line), number), why)
            unclear[line] = number
    after = _resealed(plan, after)
    for line, number in unclear.items():
        text = f"Two branches each added a fork {number}, and one is now fork {moves[number].to}. Which is meant here?"
        after, _ = add_remark(after, line, text)
    return after


def _references(plan: Plan) -> Iterator[Reference]:
    """Those to forks, outside code and the records that were signed or proved as they stand."""
    signed = {line for each in plan.work.approvals if each.digest and each.verdict == "approved" for line in each.lines}
    for part, start in zip(plan.parts, plan.starts, strict=False):
        fences = (each for each in part.section.blocks if each.kind in ("fence", "indented"))
        code = {line for each in fences for line in range(each.start, each.end)}
        for line, text in enumerate(part.section.lines):
            own = part.fork.heading.number_columns[0] if part.fork and part.fork.number and not line else -1
            for each in () if line in code or start + line in signed else find_references(bare(text), start + line):
                if each.kind != "step" and each.number is not None and each.column > own:
                    yield each


def _resealed(before: Plan, after: Plan) -> Plan:
    """A seal that held before a number changed holds after it."""
    for index, old in enumerate(before.forks):
        fork = after.forks[index]
        if old.resolution and (slot := fork.outdated) and slot.sealed:
            seals = [(at, SEAL.match(text)) for at, text in fork.section.prose(slot.body, slot.end)]
            digest = seal_digest(fork.live_input.source if fork.live_input else "", slot.sealed.above)
            for at, seal in [(at, seal) for at, seal in seals if seal][-1:]:
                after = replace_columns(after, after.line_of(fork) + at, seal.span("digest"), digest)
    return after
