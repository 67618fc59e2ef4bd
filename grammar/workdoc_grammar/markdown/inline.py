"""Helpers for inline Markdown: plain text, code spans, HTML comments and styled runs."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from mistune import InlineParser

from workdoc_grammar.markdown.normal import normal
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import one_line

# Titles and labels are short. Longer text keeps its markup, so that no input makes this slow.
_LONGEST = 1000
_LONGEST_SHOWN = 8000
_MARKUP = pattern(r"[*_`\[\\<]")
_PARSER = InlineParser()

CODE_SPAN = pattern(r"(?<!`)(`{1,3})(?!`)([^\n]{1,2000}?)(?<!`)\1(?!`)")
_STRUCK = pattern(r"~~[^~]+~~")
_COMMENT_EDGE = pattern(r"<!--|%%")


def plain(markdown: str, *, keeps_code: bool = False) -> str:
    """`markdown` on one line, without emphasis, link targets or comments."""
    if len(markdown) <= _LONGEST and _MARKUP.search(markdown):
        markdown = "".join(_words(_PARSER(markdown, {"ref_links": {}}), keeps_code))
    return one_line(markdown)


def _words(tokens: list[dict[str, Any]], keeps_code: bool) -> Iterator[str]:
    for token in tokens:
        if "children" in token:
            yield from _words(token["children"], keeps_code)
        elif keeps_code and token["type"] == "codespan":
            yield as_code(token["raw"])
        elif not (token["type"] == "inline_html" and token["raw"].startswith("<!--")):
            yield token.get("raw", " ")


def as_code(text: str) -> str:
    """A code span that holds `text`, whatever backticks are in it."""
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def outside_code(markdown: str, change: Callable[[str], str]) -> str:
    """`markdown`, with `change` applied to all but its code spans."""
    pieces, position = [], 0
    for span in CODE_SPAN.finditer(markdown):
        pieces += [change(markdown[position : span.start()]), span[0]]
        position = span.end()
    return "".join(pieces) + change(markdown[position:])


def comparable(markdown: str) -> str:
    """The letters and digits of `markdown`, for telling whether two texts say the same."""
    return " ".join(re.findall(r"[^\W_]+", normal(markdown).casefold()))


def without_code(markdown: str) -> str:
    """`markdown` with its code spans blanked, so that columns stay true."""
    return CODE_SPAN.sub(lambda span: " " * len(span[0]), markdown) if "`" in markdown else markdown


def without_struck(markdown: str) -> str:
    """`markdown` without its struck-through words."""
    return _STRUCK.sub("", markdown) if "~~" in markdown else markdown


def comment_spans(markdown: str) -> Iterator[tuple[int, int]]:
    """Where the closed HTML and Obsidian comments are."""
    position = 0
    while opener := _COMMENT_EDGE.search(markdown, position):
        closer = "-->" if opener[0] == "<!--" else "%%"
        found = markdown.find(closer, opener.start() + 2)
        if found < 0:
            return
        position = found + len(closer)
        yield opener.start(), position


def without_comments(markdown: str) -> str:
    kept, position = [], 0
    for start, end in comment_spans(without_code(markdown)):
        kept.append(markdown[position:start])
        position = end
    return "".join(kept) + markdown[position:]


class StyledText(NamedTuple):
    """A run of text in one style."""

    text: str
    styles: tuple[str, ...] = ()
    """Of `strong`, `emphasis`, `strikethrough`, `codespan`, `link` and `image`."""
    target: str = ""


def styled_runs(markdown: str) -> list[StyledText]:
    """Splits `markdown` by style, for rendering. Any HTML in it is treated as text."""
    if len(markdown) > _LONGEST_SHOWN or not (_MARKUP.search(markdown) or "~" in markdown or "&" in markdown):
        return [StyledText(markdown)]
    return list(_runs(_rich_parser()(markdown, {"ref_links": {}}), StyledText("")))


@cache
def _rich_parser() -> InlineParser:
    from mistune import Markdown
    from mistune.plugins.formatting import strikethrough

    return Markdown(inline=InlineParser(), plugins=[strikethrough]).inline


def _runs(tokens: list[dict[str, Any]], outer: StyledText) -> Iterator[StyledText]:
    import html

    for token in tokens:
        kind, raw = token["type"], token.get("raw", " ")
        if "children" in token:
            target = token.get("attrs", {}).get("url", outer.target)
            yield from _runs(
                token["children"] or [{"type": "text", "raw": target}], StyledText("", (*outer.styles, kind), target)
            )
        elif kind == "codespan":
            yield StyledText(raw, (*outer.styles, kind), outer.target)
        else:
            yield outer._replace(text=html.unescape(raw) if kind == "text" else raw)
