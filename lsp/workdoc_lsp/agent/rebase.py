"""Checks operations against the snapshot that they were made for, and applies them to the text as it is now."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from workdoc_grammar.errors import RefusedError
from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_lsp.agent.operations.asking import MAX_NEW_FORKS as MAX_NEW_FORKS
from workdoc_lsp.agent.operations.operation import Effect, OvertakenError, Rebase
from workdoc_lsp.agent.operations.reading import read_operation


@dataclass
class Outcome:
    plan: Plan
    done: dict[Effect, list[str]] = field(default_factory=dict)
    """What each kind of change touched."""
    refusals: list[str] = field(default_factory=list)
    overtaken: list[Fork] = field(default_factory=list)
    """The snapshot's forks that the human changed meanwhile. They wait for the next pass."""


def apply_operations(
    snapshot: Plan,
    current: Plan,
    operations: Sequence[object],
    off_limits: Collection[Fork] = (),
    *,
    is_draft: bool = False,
) -> Outcome:
    """Each operation applies whole or not at all, and a refusal does not stop the others."""
    rebase, outcome = Rebase(snapshot, current, off_limits, is_draft=is_draft), Outcome(current)
    for position, raw in enumerate(operations, 1):
        try:
            plan, effect, subject = read_operation(raw).apply(outcome.plan, rebase)
        except RefusedError as refusal:
            kind = f" ({shorten(str(raw['op']), 20)})" if isinstance(raw, dict) and "op" in raw else ""
            outcome.refusals.append(f"Operation {position}{kind} was refused: {refusal}.")
        except OvertakenError as overtaken:
            if overtaken.fork not in outcome.overtaken:
                outcome.overtaken.append(overtaken.fork)
        else:
            if plan is not outcome.plan:
                outcome.plan, subjects = plan, outcome.done.setdefault(effect, [])
                # A fork is settled only once, so there a name that repeats is another fork with the same number.
                if effect is Effect.SETTLED or subject not in subjects:
                    subjects.append(subject)
    return outcome
