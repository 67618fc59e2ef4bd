"""Finds drift: where the work's changes differ from what the plan's terms allow and promise."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.queries.terms import Terms
from workdoc_grammar.work.globs import is_planned_as
from workdoc_grammar.work.step import Step
from workdoc_lsp.gate.protection import Protection

_MEND_ENTRY = "Have the human correct it, in a code span and from the project's root, or move it to the invariants."


class Changes(NamedTuple):
    """What a plan's work has done to the project."""

    root: Path
    since: str
    """Where the work began, in words."""
    changed: Sequence[str]
    present: Collection[str]
    """The files that are there now."""
    former: Collection[str] = ()
    """Those that were there when the work began, and the protected names that git ignores."""
    only_in_git: Sequence[str] = ()
    """Those with a change that is staged or committed, and undone on disk."""
    exempt: Collection[str] = ()
    """Changed files that need no place in the scope: plans, and what `workdoc init` wrote."""
    unseen_targets: Collection[str] = ()
    """Targets whose change would not show: git ignores them, they are the plan itself, or they are on the trunk."""
    done_before: Collection[Step] = ()
    doubts: Sequence[str] = ()
    """Why the lists may be short of something, each with the next thing to do."""
    before: Mapping[str, str] = {}
    """The state of each file without the work."""


class Drift(NamedTuple):
    """The files in which the work departs from its terms."""

    forbidden: list[str]
    unplanned: list[str]
    untouched: list[str]
    """The targets of steps that are done, where nothing changed."""
    contrary: list[str]
    """Says which targets are there though they were to be deleted, or the reverse."""
    doubts: list[str]


def find_drift(terms: Terms, changes: Changes) -> Drift:
    protection = Protection(terms, changes.root)
    forbidden = list(filter(protection.forbids, changes.changed))
    others = [name for name in changes.changed if name not in changes.exempt and not protection.forbids(name)]
    done = [step for step in terms.steps if step.state == "done" and step not in changes.done_before]
    targets = dict.fromkeys(each for step in done for each in step.targets if each not in changes.unseen_targets)
    untouched = [each for each in targets if not any(is_planned_as(each, name) for name in changes.changed)]
    doubts = [f"{each} {_MEND_ENTRY}" for each in protection.unmatched({*changes.present, *changes.former})]
    doubts += [
        f"{name} is listed as unchanged, and a change to it is staged or committed. Commit the restored file."
        for name in filter(protection.forbids, changes.only_in_git)
    ]
    unplanned = protection.outside_scope(others) if terms.scope else []
    return Drift(forbidden, unplanned, untouched, list(_contrary(terms, changes)), [*doubts, *changes.doubts])


def _contrary(terms: Terms, changes: Changes) -> Iterator[str]:
    """The last step to name a file says whether it should be there."""
    last = {name: step for step in terms.steps if step.state != "skipped" for name in step.named_files}
    for name, step in last.items():
        # Any other target that has not changed is reported as that.
        is_known = name in changes.changed or (step in changes.done_before and name in changes.present)
        is_target = step.state == "done" and name in step.targets and is_known
        if is_target and (is_there := name in changes.present) == (step.action == "delete"):
            yield f"{name} is {'still there' if is_there else 'gone'}, though {step.name} is done. Ask the human."
