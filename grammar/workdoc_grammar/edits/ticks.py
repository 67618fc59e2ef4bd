"""Takes a fork's ✅ off when its seal no longer matches, and puts it back when it does."""

from workdoc_grammar.edits.forks import set_marker
from workdoc_grammar.edits.guard import changed_fork
from workdoc_grammar.edits.writing import replace_columns
from workdoc_grammar.layout.headings import Marker
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.fork import Fork, Slot
from workdoc_grammar.threads.forks.seal import CHANGED, SEAL


def has_stale_tick(fork: Fork) -> bool:
    return bool(fork.outdated) and fork.heading.marker is Marker.SETTLED


def untick(plan: Plan, fork: Fork) -> Plan:
    """Replaces ✅ with ❗, and notes that in the seal, to tell it from a ❗ typed to reopen the fork."""
    assert fork.outdated
    after = _note_in_seal(plan, fork, fork.outdated, CHANGED)
    return set_marker(after, changed_fork(plan, after, fork), Marker.OPEN)


def tick_again(plan: Plan, fork: Fork) -> Plan:
    """Restores the ✅ of a fork whose text is again as it was when settled."""
    assert fork.resolution
    after = _note_in_seal(plan, fork, fork.resolution, "")
    return set_marker(after, changed_fork(plan, after, fork), Marker.SETTLED)


def _note_in_seal(plan: Plan, fork: Fork, slot: Slot, note: str) -> Plan:
    seals = [(line, found) for line, text in fork.section.prose(slot.body, slot.end) if (found := SEAL.match(text))]
    if not seals:
        return plan  # It is wrapped over two lines.
    line, seal = seals[-1]
    return replace_columns(plan, plan.line_of(fork) + line, seal.span("changed"), note)
