"""Tracks which projects `workdoc watch` may send to a model."""

from collections.abc import Iterable
from pathlib import Path

from workdoc_lsp.passes.backends.backend import Backend
from workdoc_lsp.passes.spending import has_consent
from workdoc_lsp.store.project import Project


class Consent:
    """The projects that the user has agreed to send. Consent ends if another repository is cloned at that path."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._given: dict[Path, int | None] = {}

    def give(self, projects: Iterable[Project]) -> None:
        self._given |= {project.root: _repository(project.root) for project in projects}

    def forget_replaced(self) -> None:
        self._given = {root: was for root, was in self._given.items() if _repository(root) == was}

    def covers(self, project: Project) -> bool:
        return not self._backend.destination or project.root in self._given or has_consent(project, self._backend)


def _repository(root: Path) -> int | None:
    """Identifies the repository by the inode of `.git`: 0 for a plain folder, and None if the folder has gone."""
    try:
        return (root / ".git").stat().st_ino
    except FileNotFoundError:
        return 0 if root.exists() else None
    except OSError:
        return None
