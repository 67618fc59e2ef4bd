"""Finds where a plan has been moved to, as by `git mv`."""

from contextlib import suppress
from pathlib import Path

from workdoc_grammar.plan import Plan
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import read_plan
from workdoc_lsp.store.project import Project
from workdoc_lsp.store.walk import MARKDOWN_SUFFIXES, Ignores


def find_renamed(project: Project, plan: Plan, inode: int) -> Path | None:
    """Finds the plan by its inode. The text or title must match too, since systems reuse freed inodes."""
    for path in Ignores(project.root, spares_plans=True).files(project.root, MARKDOWN_SUFFIXES):
        with suppress(OSError, WorkspaceError):
            if path.stat().st_ino == inode:
                found = read_plan(path).plan.in_dialect(plan.dialect)
                if _lines(found) == _lines(plan) or (plan.title and found.title == plan.title):
                    return path
    return None


def remove_duplicate(path: Path, plan: Plan) -> bool:
    """Deletes the file if it has the same text as `plan`, and returns whether it did."""
    with suppress(OSError, WorkspaceError):
        if _lines(read_plan(path).plan) == _lines(plan):
            path.unlink()
            return True
    return False


def _lines(plan: Plan) -> list[str]:
    return plan.text.rstrip().splitlines()
