"""Finds where a plan has been moved to, as by `git mv`."""

from contextlib import suppress
from pathlib import Path

from workdoc_grammar.plan import Plan
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import read_plan
from workdoc_lsp.store.project import Project
from workdoc_lsp.store.walk import MARKDOWN_SUFFIXES, Ignores


def find_renamed(project: Project, plan: Plan, inode: int) -> Path | None:
    """Finds the plan by its inode. Its text, title or a question must match too, as systems reuse inodes."""
    for path in Ignores(project.root, spares_plans=True).files(project.root, MARKDOWN_SUFFIXES):
        with suppress(OSError, WorkspaceError):
            if path.stat().st_ino == inode:
                found = read_plan(path).plan.in_dialect(plan.dialect)
                if _lines(found) == _lines(plan) or _names(found) & _names(plan):
                    return path
    return None


def remove_duplicate(path: Path, plan: Plan) -> bool:
    """Deletes the file if it has the same text as `plan`, and returns whether it did."""
    with suppress(OSError, WorkspaceError):
        if _lines(read_plan(path).plan) == _lines(plan):
            path.unlink()
            return True
    return False


def _names(plan: Plan) -> set[str]:
    return {plan.title, *(fork.title for fork in plan.forks)} - {""}


def _lines(plan: Plan) -> list[str]:
    return plan.text.rstrip().splitlines()
