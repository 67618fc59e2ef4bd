"""Says which of a tool call's files may have decisions that the agent has not heard. Every hook loads this."""

from __future__ import annotations

import os
import re
import zlib
from itertools import islice, pairwise

from workdoc_lsp.agents.conversations import Conversation
from workdoc_lsp.agents.events import Edits, Event, Reads, ShellLine
from workdoc_lsp.store.index_file import index_path, open_index

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

Untold = tuple[str, str]
"""A project's root, and the name of a file there."""
_MOST_FILES = 50
_SIGNS_OF_A_ROOT = (".git", ".workdoc.toml", ".workdoc/index.sqlite")


def told_key(event: Event, *what: str) -> str:
    return format(zlib.crc32(ascii((event.subagent, *what)).encode()), "08x")


def untold_files(event: Event, conversation: Conversation) -> list[Untold]:
    """Where an index has been lost, any file may have some."""
    found: list[Untold] = []
    for root, names in _by_root(event).items():
        if index := open_index(root):
            shaped = {name: plans for name in names if name.isprintable() and (plans := binding_plans(index, name))}
            index.close()
            told = conversation.recall("told") if shaped else ""
            found += [(root, name) for name, plans in shaped.items() if told_key(event, root, name, *plans) not in told]
        elif _has_lost_index(root, event, conversation) and told_key(event, root) not in conversation.recall("told"):
            found += [(root, name) for name in names]
    return found


def _has_lost_index(root: str, event: Event, conversation: Conversation) -> bool:
    """Another project that the agent only looks into is given no `.workdoc/`."""
    is_own = f"{os.path.realpath(event.folder)}{os.sep}".startswith(root + os.sep)
    return os.path.isdir(os.path.dirname(index_path(root))) or (is_own and conversation.has("indexed"))


def binding_plans(index: Connection, name: str) -> list[str]:
    """A file is looked at again once these are others."""
    found = index.execute("SELECT plan FROM shaped WHERE name = ? AND is_binding ORDER BY plan", (name,))
    return [plan for (plan,) in found]


def _by_root(event: Event) -> dict[str, list[str]]:
    roots: dict[str, list[str]] = {}
    for name in _named(event)[:_MOST_FILES]:
        path = root = os.path.realpath(os.path.join(event.folder, name))
        while root != (above := os.path.dirname(root)):
            root = above
            if any(os.path.exists(os.path.join(root, sign)) for sign in _SIGNS_OF_A_ROOT):
                roots.setdefault(root, []).append(os.path.relpath(path, root).replace(os.sep, "/"))
                break
    return roots


def _named(event: Event) -> list[str]:
    """Some agents read with the shell, so a file counts that a command names."""
    if isinstance(tool := event.tool, ShellLine) and "workdoc " not in tool.text:
        words = re.findall(r"[^\s'\"<>|;&()=:,]+", tool.text[:2000])
        folders = ["", *(word for before, word in pairwise(words) if before == "cd")]
        paths = (os.path.join(folder, word) for folder in folders[:3] for word in words)
        names = (name for path in paths for name in _expanded(path, event.folder))
        return [name for name in names if os.path.isfile(os.path.join(event.folder, name))]
    if isinstance(tool, Edits):
        return [name for name, _ in tool.changes]
    return [tool.file] if isinstance(tool, Reads) else []


def _expanded(path: str, folder: str) -> list[str]:
    """As a shell would, where only the last part has a star, so that one folder is read at most."""
    if "*" not in path or "*" in os.path.dirname(path):
        return [path]
    from glob import iglob  # Seldom needed.

    return list(islice(iglob(path, root_dir=folder), _MOST_FILES))
