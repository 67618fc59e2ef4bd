"""Searches a plan for quoted words, outside its comments."""

import re

from workdoc_grammar.errors import RefusedError, require
from workdoc_grammar.markdown.text import Span, bare, listed, locator, one_line, shorten
from workdoc_grammar.plan import Plan


def find_once(plan: Plan, quote: str, *, exactly: bool = False) -> Span:
    """The only place with `quote`. Line breaks may differ, and unless `exactly`, so may emphasis and letter case."""
    spans = find_all(plan, quote, exactly=exactly)
    shown = f"“{shorten(quote)}”"
    if not spans and any(one_line(quote) in one_line(text) for each in plan.comments for _, text in each.said):
        raise RefusedError(f"{shown} is in a comment, which stays as it is")
    require(spans, f"{shown} is not in the plan; quote its words exactly")
    lines = listed([str(span.line + 1) for span in spans[:5]])
    require(len(spans) == 1, f"{shown} occurs {len(spans)} times (lines {lines}); quote more, so that it occurs once")
    return spans[0]


def find_all(plan: Plan, quote: str, *, exactly: bool = False) -> list[Span]:
    quote = quote.replace("\r\n", "\n")
    if not quote.strip():
        return []
    lines = [_searchable(plan, line) for line in range(plan.line_count)]
    text, position = "\n".join([*lines, ""]), locator([*lines, ""])
    patterns = [re.escape(quote), r"\s+".join(map(re.escape, quote.split()))]
    if not exactly and (words := re.findall(r"[^\s*_`\\]", quote)):
        patterns.append("(?i:" + r"[\s*_`\\]*".join(map(re.escape, words)) + ")")
    for source in patterns:
        # Looking ahead finds overlapping places too, each of which makes the quote unclear.
        if found := [match.span(1) for match in re.finditer(f"(?=({source}))", text)]:
            return [Span(*position(start), *position(end)) for start, end in found]
    return []


def text_in(plan: Plan, span: Span) -> str:
    lines = [bare(plan.line(line)) for line in range(span.line, span.end_line + 1)]
    lines[-1] = lines[-1][: span.end_column]
    return "\n".join(lines)[span.column :]


def _searchable(plan: Plan, line: int) -> str:
    """The line with each character of a comment replaced by NUL, so that no match runs across it."""
    source, shown = bare(plan.line(line)), plan.shown_line(line)
    if source == shown:
        return source
    return "".join(letter if letter == kept else "\0" for letter, kept in zip(source, shown, strict=False))
