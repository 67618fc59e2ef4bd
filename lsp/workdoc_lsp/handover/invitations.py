"""Lets a waiting coding agent invite the editor to open a plan, and tells the editor who holds its plans."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.markdown.text import shorten
from workdoc_lsp.handover.holder import Holder, HolderRecord, holder_of, is_presented
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.store.files import real_path
from workdoc_lsp.store.state import identity, user_store

# Kept in the user's folder, since a cloned repository must not be able to make an editor open a file.
_OFFERS = "offers"
_KEPT = 10


class Invitation(NamedTuple):
    """An agent's request that the person open a plan."""

    id: str
    path: str
    root: str
    question: str


def offer(found: Found, lead: str) -> None:
    question = f"{lead} “{shorten(found.plan.title or found.path.name, 80)}”."
    new = Invitation(os.urandom(8).hex(), str(found.path), str(found.project.root), question)
    others = [each for each in _all() if each.path != new.path]
    user_store(_OFFERS).update(lambda _: {"offers": [*others, new][-_KEPT:]})


def offers_for(folders: Sequence[Path]) -> list[Invitation]:
    """The invitations whose agent still waits, for projects inside or around the editor's folders."""
    return [
        each
        for each in _all()
        if _is_near(Path(each.root), folders) and HolderRecord(identity(Path(each.path))).is_waiting
    ]


def holders_of(paths: Sequence[Path]) -> list[Holder | None]:
    return [holder_of(path) for path in paths]


def presented(paths: Sequence[Path]) -> list[Path]:
    return list(filter(is_presented, paths))


def _all() -> list[Invitation]:
    return [Invitation(*each) for each in user_store(_OFFERS).recall().get("offers", [])]


def _is_near(root: Path, folders: Sequence[Path]) -> bool:
    return any(root.is_relative_to(folder) or folder.is_relative_to(root) for folder in map(real_path, folders))
