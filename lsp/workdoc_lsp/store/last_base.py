"""Keeps the text that an unsaved buffer started from, since an editor may restore that buffer under a new server.

Without it, what another program wrote meanwhile would pass for something that the person had taken out.
"""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.state import Store, identity, plan_store

_SUFFIX = "unsaved"
_MOST_DIGITS = 19


class LastBase(NamedTuple):
    text: str
    editors_time: int | None


def as_time(digits: str) -> int | None:
    """In nanoseconds."""
    return int(digits) if digits.isdecimal() and len(digits) <= _MOST_DIGITS else None


def recall_base(path: Path) -> LastBase | None:
    time, is_whole, text = (_store(path).text(_SUFFIX) or "").partition("\n")
    return LastBase(text, as_time(time)) if is_whole else None


def keep_base(path: Path, base: LastBase | None) -> None:
    with suppress(WorkspaceError, OSError):
        if base:
            _store(path).keep_text(_SUFFIX, f"{base.editors_time or ''}\n{base.text}", like=path)
        else:
            _store(path).drop_text(_SUFFIX)


def _store(path: Path) -> Store:
    return plan_store(identity(path))
