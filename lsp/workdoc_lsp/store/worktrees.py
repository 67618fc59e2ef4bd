"""Finds the checkout in which a plan's work is done, where its repository has several worktrees. It starts no git."""

from contextlib import suppress
from pathlib import Path

from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import is_there, read_text, real_path
from workdoc_lsp.store.project import Project, load_project
from workdoc_lsp.store.state import plan_store


def _top_of(folder: Path) -> Path | None:
    return next((above for above in (folder, *folder.parents) if is_there(above / ".git")), None)


def _shared_folder(top: Path) -> Path:
    """The `.git` that all worktrees of a repository have in common."""
    own = top / ".git"
    with suppress(WorkspaceError):
        own = top / read_text(own).removeprefix("gitdir:").strip()
        own /= read_text(own / "commondir").strip()
    return real_path(own)


def repository_of(project: Project) -> Path:
    """A name for the project that is the same in each of its worktrees."""
    top = _top_of(project.root)
    return _shared_folder(top) / project.root.relative_to(top) if top else project.root


def is_linked_worktree(top: Path) -> bool:
    with suppress(WorkspaceError):
        return is_there(top / read_text(top / ".git").removeprefix("gitdir:").strip() / "commondir")
    return False


def in_main_checkout(path: Path) -> Path | None:
    """For a file of a linked worktree, the one that has its name in the main checkout."""
    top = _top_of(path.parent)
    return _shared_folder(top).parent / path.relative_to(top) if top and is_linked_worktree(top) else None


def same_project_at(project: Project, folder: Path) -> Project:
    """The project as it is in the worktree that holds `folder`. Anywhere else, it is `project` itself."""
    own, other = _top_of(project.root), _top_of(real_path(folder))
    if not own or not other or own == other or _shared_folder(own) != _shared_folder(other):
        return project
    root = other / project.root.relative_to(own)
    return load_project(root) if root.is_dir() else project


def workplace(project: Project, working_folder: Path) -> Project:
    """For a command or an agent. From the main checkout, a plan in another worktree is still about that one."""
    top = _top_of(real_path(working_folder))
    return same_project_at(project, top) if top and is_linked_worktree(top) else project


def note_workplace(key: str, project: Project, place: Project) -> None:
    """So that the person, who sees the plan where it lies, can follow the work in another worktree."""
    store, root = plan_store(key, "workplace"), None if place.root == project.root else str(place.root)
    if store.recall().get("root") != root:
        with suppress(WorkspaceError):
            store.update(lambda _: {"root": root})


def noted_workplace(key: str, project: Project) -> Project:
    root = plan_store(key, "workplace").recall().get("root")
    with suppress(WorkspaceError, ValueError):
        return same_project_at(project, Path(root)) if isinstance(root, str) else project
    return project
