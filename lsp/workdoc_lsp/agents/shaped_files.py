"""Says which of a tool call's files may have decisions that the agent has not heard. Every hook loads this."""

from __future__ import annotations

import os
import re
import zlib

from workdoc_lsp.agents.conversations import Conversation
from workdoc_lsp.agents.events import Edits, Event, Reads, ShellLine
from workdoc_lsp.store.index_file import index_path, open_index

_MOST_FILES = 50


def told_key(event: Event, *what: str) -> str:
    return format(zlib.crc32(ascii((event.subagent, *what)).encode()), "08x")


def untold_files(event: Event, conversation: Conversation) -> list[tuple[str, str]]:
    """Each as its project's root and its name there. Where an index has been lost, any file may have some."""
    found = []
    for root, names in _by_root(event).items():
        if index := open_index(root):
            query = "SELECT 1 FROM shaped WHERE name = ? AND is_binding"
            shaped = [name for name in names if name.isprintable() and index.execute(query, (name,)).fetchone()]
            index.close()
        else:
            is_lost = conversation.has("indexed") or os.path.isdir(os.path.dirname(index_path(root)))
            shaped = names if is_lost and told_key(event, root) not in conversation.recall("told") else []
        found += [(root, name) for name in shaped if told_key(event, root, name) not in conversation.recall("told")]
    return found


def _by_root(event: Event) -> dict[str, list[str]]:
    roots: dict[str, list[str]] = {}
    for name in _named(event)[:_MOST_FILES]:
        path = root = os.path.realpath(os.path.join(event.folder, name))
        while root != (above := os.path.dirname(root)):
            root = above
            if any(
                os.path.exists(os.path.join(root, sign)) for sign in (".git", ".workdoc.toml", ".workdoc/index.sqlite")
            ):
                roots.setdefault(root, []).append(os.path.relpath(path, root).replace(os.sep, "/"))
                break
    return roots


def _named(event: Event) -> list[str]:
    """Some agents read with the shell, so a file counts that a command names."""
    if isinstance(tool := event.tool, ShellLine) and "workdoc " not in tool.text:
        words = re.findall(r"[^\s'\"<>|;&()=:,]+", tool.text[:2000])
        return [word for word in words if os.path.isfile(os.path.join(event.folder, word))]
    return (
        [name for name, _ in tool.changes]
        if isinstance(tool, Edits)
        else [tool.file]
        if isinstance(tool, Reads)
        else []
    )
