"""Records, in local state, what the work had changed each time a step moved, so that its diff can be cut by step."""

import re
from contextlib import suppress
from typing import NamedTuple

from workdoc_grammar.markdown.text import digest
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.work.step import Step
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.measuring import measure
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.store.state import Store, identity, plan_store
from workdoc_lsp.vcs.checkout import Checkout
from workdoc_lsp.vcs.diffs import keep_contents

_STATE = re.compile(r"\d{6} [0-9a-f]{40,64}")


class StepMark(NamedTuple):
    """The work at one moment."""

    step: str | None
    """The `step_key` of the step that was being done until then."""
    files: dict[str, list[str | None]]
    """For each changed file, its state without the work and with it. None where it is not there."""


def step_key(step: Step) -> str:
    """By its words, since a new step may renumber it."""
    return digest(wording(step.title))


def mark(found: Found, step: Step | None) -> None:
    """Without it, files go under the steps that name them, so a failure is no error."""
    with suppress(WorkspaceError, OSError):
        if found.plan.work.start and (checkout := Checkout(found.workplace)).is_repository:
            changes = measure(found, checkout, lambda *_: [])
            names = [name for name in changes.changed if name not in changes.exempt]
            new = StepMark(
                step and step_key(step), {n: [changes.before.get(n), checkout.now.files.get(n)] for n in names}
            )
            if new.files or marks_of(found):
                keep_contents(checkout, names, checkout.writable_objects())
                _store(found).update(lambda _: {"start": _start(found), "marks": [*marks_of(found), new]})


def marks_of(found: Found) -> list[StepMark]:
    """Oldest first."""
    record = _store(found).recall()
    with suppress(TypeError, ValueError, AttributeError, KeyError):
        marks = record["marks"] if record["start"] == _start(found) else []
        read = [
            StepMark(step and str(step), {n: [old, new] for n, (old, new) in files.items()}) for step, files in marks
        ]
        states = (state for each in read for pair in each.files.values() for state in pair if state is not None)
        return read if all(map(_STATE.fullmatch, states)) else []  # A clone may have brought the record.
    return []


def _start(found: Found) -> str:
    """Another plan of the same name began elsewhere."""
    return repr((found.plan.title, found.plan.work.start))


def _store(found: Found) -> Store:
    return plan_store(identity(found.path), "steps")
