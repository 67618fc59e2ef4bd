"""The link in the user's home by which hooks and agents find a workdoc that is not on PATH."""

import filecmp
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from workdoc_lsp.agents.adapters.adapter import Adapter
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import real_path
from workdoc_lsp.store.programs import find_program

LINK_FOLDER = ".local/share/workdoc/bin"
"""Under the home folder on every system, since committed hooks name it. The VS Code extension does too."""


def link_path() -> Path:
    return Path.home() / LINK_FOLDER / ("workdoc.exe" if sys.platform == "win32" else "workdoc")


def has_link() -> bool:
    """Whether it is there, even if it leads nowhere."""
    return os.path.lexists(link_path())


def leads_here() -> bool:
    return link_path().is_file() and filecmp.cmp(link_path(), _this_program(), shallow=False)


def make_link() -> None:
    """Renames it into place, since a hook may start at any moment."""
    link, program = link_path(), _this_program()
    draft = link.with_name(f".draft-{os.getpid()}")
    try:
        link.parent.mkdir(parents=True, exist_ok=True)
        if (
            sys.platform == "win32"
        ):  # Links need a privilege there. The program only starts its Python, so it is copied.
            shutil.copy(program, draft)
            _move_aside(link)
        else:
            draft.symlink_to(program)
        draft.replace(link)
    except OSError as error:
        raise WorkspaceError(f"{link}: {error.strerror}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def remove_link() -> None:
    try:
        _move_aside(link_path())
    except OSError as error:
        raise WorkspaceError(f"{link_path()}: {error.strerror}") from error
    with suppress(OSError):
        link_path().parent.rmdir()
        link_path().parents[1].rmdir()


def lead_agent_to_link(adapter: Adapter) -> str | None:
    """Puts the link on the PATH of the agent's shell. Where that cannot be done, returns what to tell the agent."""
    if not link_path().is_file() or adapter.add_to_path(LINK_FOLDER) or find_program("workdoc"):
        return None
    return (
        f"`workdoc` is not on PATH here. Wherever you are told to run it, run `~/{LINK_FOLDER}/workdoc` in its place."
    )


def _move_aside(link: Path) -> None:
    """Windows lets a program that is running be renamed, but not deleted or replaced."""
    with suppress(FileNotFoundError):
        link.rename(link.with_name(f".old-{os.getpid()}"))
    for old in link.parent.glob(".old-*"):
        with suppress(OSError):
            old.unlink()


def _this_program() -> Path:
    """The one that was run, or else, as under `python -c`, the one beside this Python."""
    for path in (real_path(Path(sys.argv[0])), Path(sys.executable).with_name("workdoc")):
        if path.stem == "workdoc" and (program := find_program(str(path))):
            return Path(program)
    raise WorkspaceError("the `workdoc` program cannot be found; install it with uv, pipx or pip")
