"""Brings all of a project's index up to date, here or in a process of its own: `python -m` this, with the root."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.memory.catalog import Listing, list_project, update_catalog
from workdoc_lsp.memory.commits import update_commits
from workdoc_lsp.memory.shaping import update_shaped
from workdoc_lsp.store.index import Index, with_index
from workdoc_lsp.store.markdown_files import OnProgress
from workdoc_lsp.store.project import Project, load_project
from workdoc_lsp.store.state import user_store

T = TypeVar("T")

_HOOKS_PATIENCE_SECONDS = 0.5
_FEW = 20


class NotIndexedError(Exception):
    """There is more to read than a hook may wait for. Another process is at it."""


def with_memory(
    project: Project, work: Callable[[Index], T], on_progress: OnProgress = lambda *_: None, *, may_use_git: bool = True
) -> T:
    """Runs `work` on an index that has the project's plans and history as they are now."""
    is_too_wide = Path.home().is_relative_to(project.root)
    listing = Listing(project, [], [], [], False) if is_too_wide else list_project(project, project.root)

    def updated(index: Index) -> T:
        update_catalog(index, listing, on_progress)
        update_history(index, listing, on_progress, may_use_git=may_use_git)
        return work(index)

    return with_index(project.root, updated)


def update_history(index: Index, listing: Listing, on_progress: OnProgress, *, may_use_git: bool = True) -> None:
    if may_use_git and index.execute("SELECT 1 FROM plans").fetchone():
        with suppress(WorkspaceError):  # The plans still name their files.
            update_commits(index, listing.project.root, on_progress)
    update_shaped(index, listing)


def remember(project: Project) -> None:
    """After a verdict, so that the conversations which are going on hear of its decisions."""
    with suppress(NotIndexedError, OSError):
        with_memory(project, lambda _: None, without_waiting(project))


def without_waiting(project: Project) -> OnProgress:
    """For a hook. Once its patience is over, this starts a process to do the reading, and raises NotIndexedError."""
    deadline = time.monotonic() + _HOOKS_PATIENCE_SECONDS

    def check(done: int, total: int) -> None:
        if total - done > _FEW and time.monotonic() > deadline:
            quiet = subprocess.DEVNULL
            # With -P, no module of the working folder is loaded, which may be a cloned repository.
            command = [sys.executable, "-P", "-m", __name__, str(project.root)]
            subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
            raise NotIndexedError

    return check


if __name__ == "__main__" and (_lock := user_store(f"index\n{sys.argv[1]}").try_lock("write")):
    with_memory(load_project(Path(sys.argv[1])), lambda _: None)
