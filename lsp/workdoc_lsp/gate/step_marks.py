"""Records, in local state, what the work had changed each time a step moved, so that its diff can be cut by step."""

from contextlib import suppress
from typing import Any, NamedTuple

from workdoc_grammar.markdown.text import digest
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.work.step import Step
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.measuring import measure
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.store.state import Store, identity, plan_store
from workdoc_lsp.vcs.checkout import Checkout
from workdoc_lsp.vcs.diffs import STATE, keep_contents

Changed = dict[str, list[str | None]]
"""For each changed file, its state without the work and with it. None where it is not there."""


class StepMark(NamedTuple):
    """The work at one moment."""

    step: str | None
    """The `step_key` of the step that was being done until then."""
    files: Changed


def step_key(step: Step) -> str:
    """By its words, since a new step may renumber it."""
    return digest(wording(step.title))


def mark(found: Found, step: Step | None) -> None:
    """Without it, files go under the steps that name them, so a failure is no error."""
    with suppress(WorkspaceError, OSError):
        if found.plan.work.start and (checkout := Checkout(found.workplace)).is_repository:
            new = StepMark(step and step_key(step), keep_changed(found, checkout))
            if new.files or marks_of(found):
                _store(found).update(lambda _: {"start": start_key(found), "marks": [*marks_of(found), new]})


def keep_changed(found: Found, checkout: Checkout) -> Changed:
    """Copies what the work has changed so far into `.workdoc/`."""
    changes = measure(found, checkout, lambda *_: [])
    if names := [name for name in changes.changed if name not in changes.exempt]:
        keep_contents(checkout, names, checkout.writable_objects())
    return {name: [changes.before.get(name), checkout.now.files.get(name)] for name in names}


def marks_of(found: Found) -> list[StepMark]:
    """Oldest first."""
    record = _store(found).recall()
    with suppress(TypeError, ValueError, KeyError):
        marks = record["marks"] if record["start"] == start_key(found) else []
        return [StepMark(step and str(step), as_changed(files)) for step, files in marks]
    return []


def as_changed(stored: Any) -> Changed:
    """Raises ValueError or TypeError for anything else, since a clone may have brought the record."""
    files = {name: [old, new] for name, (old, new) in dict(stored).items()}
    if not all(state is None or STATE.fullmatch(state) for pair in files.values() for state in pair):
        raise ValueError("no record of changed files")
    return files


def start_key(found: Found) -> str:
    """Another plan of the same name began elsewhere."""
    return repr((found.plan.title, found.plan.work.start))


def _store(found: Found) -> Store:
    return plan_store(identity(found.path), "steps")
