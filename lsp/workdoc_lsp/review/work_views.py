"""What an editor is shown of a plan's work. Each function looks at the project afresh."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.measuring import OnlyInstalled, measure
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.review.work_diff import View, describe_diff, work_diff
from workdoc_lsp.review.work_page import WorkPage, unreadable_work
from workdoc_lsp.store.files import real_path
from workdoc_lsp.vcs.checkout import Checkout
from workdoc_lsp.vcs.diffs import STATE, texts_of

_FIRST_FILES = 10


def describe_work(found: Found, installed: OnlyInstalled, view: View) -> dict[str, Any]:
    work = work_diff(found, installed, view=view, checkout=_checkout(found))
    described = describe_diff(work, with_patches=False)
    for entry, each in zip(described["steps"], work.steps, strict=True):
        entry["line"] = each.step.line + 1
    return {"root": found.workplace.root.as_uri(), "summary": work.summary, **described}


def work_page(
    found: Found, installed: OnlyInstalled, folds: Mapping[str, object], view: View, *, is_opening: bool = False
) -> dict[str, Any]:
    """A page that `is_opening` gets only the first files, so that large work shows as soon as small."""
    try:
        checkout, most_files = _checkout(found), _FIRST_FILES if is_opening else None
        work = work_diff(found, installed, view=view, checkout=checkout, most_files=most_files)
        return {"sections": WorkPage(found, checkout, work, folds).sections(), "isPartial": bool(work.unread)}
    except WorkspaceError as error:
        return {"sections": [unreadable_work(str(error))] if found.plan.work.start else []}


def tree_shown(found: Found) -> str:
    """Names the code as a view would show it now."""
    return _checkout(found).tree


def version_of(found: Found, name: str, state: str) -> dict[str, Any] | None:
    """One side of a file's diff, as JSON."""
    checkout = _checkout(found)
    text = texts_of(checkout, [(name, state)])[0] if STATE.fullmatch(state) else None
    return None if text is None else {"text": text, "isCurrent": checkout.now.files.get(name) == state}


def name_in_work(found: Found, installed: OnlyInstalled, file: Path) -> str | None:
    """The file's name in the project, if the work has changed it or a comment is about it."""
    if not found.workplace.holds(file := real_path(file)):
        return None
    name = found.workplace.name_of(file)
    if any(each.at and each.at.path == name for each in found.plan.comments):
        return name
    changes = measure(found, _checkout(found), installed)
    return name if name in changes.changed and name not in changes.exempt else None


def _checkout(found: Found) -> Checkout:
    """Opening a plan must start no program that a repository names."""
    return Checkout(found.workplace, runs_filters=False)
