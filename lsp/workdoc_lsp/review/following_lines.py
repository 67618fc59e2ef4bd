"""Follows the line of a comment through a file's changes, by comparing the file with how it was then.

Local state keeps a checksum of each line of that time. With none, as in a clone, there is only the comment's quote.
"""

import json
from contextlib import suppress
from difflib import SequenceMatcher
from functools import lru_cache
from pathlib import Path
from zlib import crc32

from workdoc_grammar.markdown.text import digest, split_lines
from workdoc_grammar.threads.code_places import CodePlace, quoted
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.store.files import read_bytes, real_path
from workdoc_lsp.store.secrets import redact
from workdoc_lsp.store.state import Store, identity, plan_store

_Sums = tuple[int, ...]


def code_in(path: Path) -> str:
    """Code may be in any encoding."""
    return read_bytes(path).decode("utf-8-sig", "replace")


def lines_of(content: str) -> list[str]:
    return split_lines(redact(content))


def pin(found: Found, place: CodePlace, content: str) -> CodePlace:
    """Notes that the line of `place` is one of `content`. Gives the place with the number that it has in the file."""
    now = _text_now(found, place)
    number = now is not None and _follow(place.line, _sums(content), now, place.quote)
    _keep(found, pinned := place._replace(line=number or place.line), place.line, content)
    return pinned


def line_now(found: Found, place: CodePlace) -> int | None:
    """None if that line is gone."""
    if (content := _text_now(found, place)) is None:
        return None
    if not _pinned(found, place) and place.quote and _by_quote(place, content) == place.line:
        _keep(found, place, place.line, content)  # It was written by hand, by an audit, or in another clone.
    return line_in(found, place, content)


def line_in(found: Found, place: CodePlace, content: str) -> int | None:
    """In any version of its file."""
    pinned = _pinned(found, place)
    return _follow(*pinned, content, place.quote) if pinned else _by_quote(place, content)


def _by_quote(place: CodePlace, content: str) -> int | None:
    lines = lines_of(content)
    return place.line_in(lines) if place.quote else place.line if place.line <= len(lines) else None


def _follow(line: int, then: _Sums, content: str, quote: str) -> int | None:
    """A line that was moved or indented is found too, if it is the only new one that says the same."""
    kept = _kept_lines(then, _sums(content))
    if line in kept or not quote:
        return kept.get(line)
    old = set(kept.values())
    same = [number for number, text in enumerate(lines_of(content), 1) if number not in old and quoted(text) == quote]
    return same[0] if len(same) == 1 and any(map(str.isalnum, quote)) else None


@lru_cache(maxsize=64)
def _kept_lines(then: _Sums, now: _Sums) -> dict[int, int]:
    """Old numbers to new. As in git, lines that could match in two ways match as early as they can."""
    kept: dict[int, int] = {}
    old_end = new_end = 0
    for old, new, size in SequenceMatcher(None, then, now).get_matching_blocks():
        while old_end < len(then) and new_end < len(now) and then[old_end] == now[new_end]:
            old_end, new_end = old_end + 1, new_end + 1
            kept[old_end] = new_end
        for step in range(max(old_end - old, new_end - new, 0), size):
            old_end, new_end = old + step + 1, new + step + 1
            kept[old_end] = new_end
    return kept


@lru_cache(maxsize=64)
def _sums(content: str) -> _Sums:
    return tuple(crc32(line.rstrip().encode(errors="replace")) for line in lines_of(content))


def _text_now(found: Found, place: CodePlace) -> str | None:
    with suppress(WorkspaceError, ValueError):
        if found.workplace.holds(path := real_path(found.workplace.root / place.path)):
            return code_in(path)
    return None


def _keep(found: Found, place: CodePlace, line: int, content: str) -> None:
    with suppress(WorkspaceError):
        _store(found).keep_text(digest(place.as_lead), json.dumps([line, _sums(content)]), like=found.path)


def _pinned(found: Found, place: CodePlace) -> tuple[int, _Sums] | None:
    with suppress(TypeError, ValueError, OverflowError, RecursionError):
        line, sums = json.loads(_store(found).text(digest(place.as_lead)) or "")
        return int(line), tuple(map(int, sums))
    return None


def _store(found: Found) -> Store:
    return plan_store(identity(found.path), "lines")
