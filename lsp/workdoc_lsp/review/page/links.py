"""Says where a link may lead, and makes links of the names of files. The editor looks up each `data-file`."""

import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from workdoc_grammar.markdown.inline import StyledText
from workdoc_grammar.markdown.paths import NamedPath, paths_in
from workdoc_grammar.markdown.patterns import pattern

_OUTSIDE = pattern(r"https?://|mailto:", re.I)
# `app.py:12` has no scheme.
_ELSEWHERE = pattern(r"[a-z][a-z\d+.-]+:(?!\d+(?:[-:]\d+)?$)|//", re.I)


def link_attributes(target: str) -> dict[str, str]:
    """A target of any other kind, such as `command:`, is only a tooltip."""
    if _OUTSIDE.match(target):
        return {"href": target, "title": target, "draggable": "false"}
    if target.startswith("#"):
        return {"data_anchor": unquote(target[1:]), "role": "link", "tabindex": "0"}
    path = target.removeprefix("file://")
    return {"title": target} if _ELSEWHERE.match(path) else {"data_file": path, "title": unquote(path).lstrip("/")}


def with_file_names(runs: list[StyledText]) -> list[StyledText]:
    return [part for run in runs for part in ([run] if run.target or run.image else _around_names(run)) if part.text]


def _around_names(run: StyledText) -> Iterator[StyledText]:
    if "codespan" in run.styles:
        whole = [each for each in paths_in(f"`{run.text}`") if each.column == 1 and " " not in run.text]
        yield run._replace(target=_target(whole[0])) if whole else run
        return
    position = 0
    for found in paths_in(run.text):
        end = found.end_column + (len(f":{found.line}") if found.line else 0)
        yield run._replace(text=run.text[position : found.column])
        yield run._replace(text=run.text[found.column : end], target=_target(found))
        position = end
    yield run._replace(text=run.text[position:])


def _target(found: NamedPath) -> str:
    """A name counts from the project's root first."""
    return f"/{quote(found.name)}" + (f":{found.line}" if found.line else "")
