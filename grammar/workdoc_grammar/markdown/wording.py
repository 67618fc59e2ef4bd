"""Reduces Markdown to its wording, so that texts compare equal however a formatter lays them out."""

import re

from workdoc_grammar.markdown.patterns import pattern

_LAYOUT_LINE = pattern(r"[\s>]*(?:[\s|:-]*|[=\s]*|(?:`{3,}|~{3,})\s*)$")
_LEAD = pattern(r"[\s>]*(?:(?:[-*+]|\d{1,9}[.)]|#{1,6})(?:\s+|$))*(?:`{3,}|~{3,})?")
_MARKUP = pattern(r"[\s*_`\\|\u200b\ufeff]+")


def wording(markdown: str) -> str:
    """Its characters without white space, emphasis, escapes, bullets and the rules of tables and fences."""
    kept = []
    for line in markdown.split("\n"):
        if not _LAYOUT_LINE.match(line) and (lead := _LEAD.match(line)):
            kept.append(_MARKUP.sub("", _as_shown(line[lead.end() :])))
    return "".join(kept)


def _as_shown(text: str) -> str:
    if "&" in text:
        import html  # Slow to load, and seldom needed.

        text = html.unescape(text)
    return re.sub(r"<((?:https?|mailto):[^\s<>]*)>", r"\1", text) if "<" in text else text
