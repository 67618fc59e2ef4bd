"""Records, in local state, what the work had changed each time a step moved, so that its diff can be cut by step."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from workdoc_grammar.markdown.text import digest
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.work.step import Step
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.drift import Changes
from workdoc_lsp.gate.measuring import measure
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.store.state import Store, identity, plan_store
from workdoc_lsp.vcs.checkout import Checkout
from workdoc_lsp.vcs.diffs import STATE, keep_contents
from workdoc_lsp.vcs.snapshots import Files, differing

_MOST_KEPT_OF_OTHERS = 200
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
        if (start := found.plan.work.start) and (checkout := Checkout(found.workplace)).is_repository:
            changes = measure(found, checkout, lambda *_: [])
            record: dict[str, object] = {"start": start_key(found)}
            if not record_of_work(found, _store(found)):
                differs = differing(dict(changes.before), checkout.now.files) if start.changed else []
                others = [name for name in differs if name not in changes.changed and not checkout.is_plan(name)]
                record["already"] = _keep(checkout, changes, others[:_MOST_KEPT_OF_OTHERS])
            new = StepMark(step and step_key(step), keep_changed(checkout, changes))
            if new.files or marks_of(found) or record.get("already"):
                _store(found).update(lambda _: record | {"marks": [*marks_of(found), new]})


def keep_changed(checkout: Checkout, changes: Changes) -> Changed:
    """Copies what the work has changed so far into `.workdoc/`."""
    return _keep(checkout, changes, [name for name in changes.changed if name not in changes.exempt])


def _keep(checkout: Checkout, changes: Changes, names: list[str]) -> Changed:
    if names:
        keep_contents(checkout, names, checkout.writable_objects())
    return {name: [changes.before.get(name), checkout.now.files.get(name)] for name in names}


def already_changed(found: Found, base: Mapping[str, str]) -> Files:
    """How the files stood that someone had changed before the first step. That much is not the work's."""
    with suppress(TypeError, ValueError, KeyError):
        files = as_changed(record_of_work(found, _store(found))["already"])
        return {name: new for name, (old, new) in files.items() if new and old == base.get(name)}
    return {}


def marks_of(found: Found) -> list[StepMark]:
    """Oldest first."""
    with suppress(TypeError, ValueError, KeyError):
        marks = record_of_work(found, _store(found))["marks"]
        return [StepMark(step and str(step), as_changed(files)) for step, files in marks]
    return []


def record_of_work(found: Found, store: Store) -> dict[str, Any]:
    """What the store holds, or nothing if that is about work that began elsewhere."""
    record = store.recall()
    return record if record.get("start") == start_key(found) else {}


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
