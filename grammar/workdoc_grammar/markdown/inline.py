"""Helpers for inline Markdown: plain text, code spans, HTML comments and styled runs."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from mistune import InlineParser, InlineState
from mistune.util import unikey

from workdoc_grammar.markdown.normal import normal
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import one_line

# Titles and labels are short. Longer text keeps its markup, so that no input makes this slow.
_LONGEST = 1000
_LONGEST_SHOWN = 8000
_MARKUP = pattern(r"[*_`\[\\<]")
_RICH_MARKUP = pattern(r"[*_`\[\\<~&]|://|  \n")
_BREAK = pattern(r"<br\s*/?>", re.I)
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


Definitions = frozenset[tuple[str, str]]
"""A document's link definitions, as label and target. A footnote's label starts with `^`."""


class StyledText(NamedTuple):
    """A run of text in one style."""

    text: str
    styles: tuple[str, ...] = ()
    """Of `strong`, `emphasis`, `strikethrough`, `codespan`, `footnote` and `linebreak`."""
    target: str = ""
    """Where it links to."""
    image: str = ""
    """The image that it describes."""


def styled_runs(markdown: str, definitions: Definitions = frozenset()) -> list[StyledText]:
    """Splits `markdown` by style, for rendering. Any HTML in it but `<br>` is treated as text."""
    if len(markdown) > _LONGEST_SHOWN or not _RICH_MARKUP.search(markdown):
        return [StyledText(markdown)]
    return list(_runs(_rich_parser()(markdown, {"ref_links": _by_label(definitions)}), StyledText("")))


@lru_cache(maxsize=16)
def _by_label(definitions: Definitions) -> dict[str, dict[str, str]]:
    return {unikey(label): {"url": target} for label, target in sorted(definitions)}


@cache
def _rich_parser() -> InlineParser:
    from mistune import Markdown
    from mistune.plugins.formatting import strikethrough
    from mistune.plugins.url import url

    parser = Markdown(inline=InlineParser(), plugins=[strikethrough, url]).inline
    parser.register("footnote", r"\[\^[^\s\[\]]{1,100}\]", _parse_footnote, before="link")
    return parser


def _parse_footnote(_: InlineParser, found: re.Match[str], state: InlineState) -> int | None:
    if not (note := state.env["ref_links"].get(unikey(found[0][1:-1]))):
        return None
    state.append_token({"type": "footnote", "children": [{"type": "text", "raw": found[0][2:-1]}], "attrs": note})
    return found.end()


def _runs(tokens: list[dict[str, Any]], outer: StyledText) -> Iterator[StyledText]:
    import html

    for token in tokens:
        kind, raw = token["type"], token.get("raw", " ")
        styled = outer._replace(styles=(*outer.styles, kind))
        url = token.get("attrs", {}).get("url", "")
        if kind == "image":
            yield outer._replace(text=one_line("".join(_words(token["children"], False))) or url, image=url)
        elif "children" in token:
            inner = (outer if kind == "link" else styled)._replace(target=url or outer.target)
            yield from _runs(token["children"] or [{"type": "text", "raw": url}], inner)
        elif kind == "codespan":
            yield styled._replace(text=raw)
        elif kind == "linebreak" or (kind == "inline_html" and _BREAK.fullmatch(raw)):
            yield StyledText(" ", ("linebreak",))
        else:
            yield outer._replace(text=html.unescape(raw) if kind == "text" else raw)
