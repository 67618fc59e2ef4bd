"""Parses a patch in the form that OpenAI's models write, for the adapters of the agents that run them."""

from __future__ import annotations

import re
from functools import partial

from workdoc_lsp.agents.events import Edits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from workdoc_lsp.agents.events import Change

_FILE = r"(?m)^\s*\*\*\* (Add|Update|Delete) File: (.+)\n?(?:\*\*\* Move to: (.+)\n?)?"


def edits_in_patch(patch: str) -> Edits:
    changes: list[tuple[str, Change]] = []
    parts = re.split(_FILE, patch.replace("\r\n", "\n"))[1:]
    for verb, name, new_name, body in zip(*(parts[start::4] for start in range(4)), strict=True):
        lines = [line for line in body.splitlines() if not line.startswith("*** ")]
        if verb == "Delete" or new_name:
            changes.append((name.strip(), lambda _: None))
        if verb != "Delete":
            changes.append(((new_name or name).strip(), partial(_added if verb == "Add" else _updated, lines)))
    return Edits(*changes)


def _added(lines: list[str], _: str) -> str:
    return "".join(f"{line[1:]}\n" for line in lines)


def _updated(lines: list[str], text: str) -> str:
    """A hunk has no line numbers. It goes where its old lines next occur, or at the end if it has none."""
    result, position = text.splitlines(), 0
    for hunk in re.split(r"^(?=@@)", "\n".join(lines), flags=re.M):
        rows = hunk.splitlines()
        if rows and rows[0].startswith("@@") and (anchor := rows.pop(0)[2:].strip()):
            found = _find(result, [anchor], position)
            position = position if found is None else found + 1
        old, new = ([row[1:] for row in rows if row[:1] != sign] for sign in "+-")
        start = _find(result, old, position) if old else None
        if start is None:
            start, old = len(result), []
        result[start : start + len(old)] = new
        position = start + len(new) if old else position
    return "".join(f"{line}\n" for line in result)


def _find(lines: list[str], wanted: list[str], start: int) -> int | None:
    bare, sought = [line.strip() for line in lines], [line.strip() for line in wanted]
    return next((at for at in range(start, len(bare)) if bare[at : at + len(sought)] == sought), None)
