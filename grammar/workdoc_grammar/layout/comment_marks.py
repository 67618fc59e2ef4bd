"""Locates the comments in a section, so that everything else can be parsed without them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workdoc_grammar.layout.labels import ANSWER_TAG
from workdoc_grammar.markdown.blocks import Block
from workdoc_grammar.markdown.inline import without_code
from workdoc_grammar.markdown.normal import Loose, Match
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import Span, bare, locator, split_lines

_MARKER = r"(?:(?P<marker>[❗⚠✅])[\ufe0e\ufe0f]?[ \t]*)?"
COMMENT_LABEL = Loose(
    rf"[ \t\ufeff]*>[ \t]*(?:(?P<callout>\[!comment\][+-]?)[ \t]*)?(?P<before_marker>){_MARKER}"
    r"(?(callout)(?:[*_]{0,3}comment[*_]{0,3}(?=\s*(?::|$|on [“\"])))?"
    r"|(?:(?P<amendment>(?(marker)[*_]{2}amendment to the terms:|(?!)))"
    r"|[*_]{0,3}comment(?=[*_ \t]*:|[*_]{0,3}\s+on\b|[*_]{1,3}\s*$|[*_]{1,3}\s)))"
    r"[*_]{0,3}",
    re.I,
)
"""Matches the start of a comment's first line, up to what it is on."""
ON_QUOTE = Loose(
    r"\s*(?:on\s+(?:“(?P<curly>.*?)”|\"(?P<straight>.*?)\"|(?P<bare>[^:]{1,80}?))[*_]*)?\s*:[*_]{0,3}(?=\s|$|\w)",
    re.I | re.S,
)
REPLY_LABEL = pattern(r"(\*\*|__)reply(?::\1|\1:)\s*", re.I)
CRITIC_MARKUP = pattern(
    r"(?:\{==(?P<on>[^\n]{1,400}?)==\}[ \t]*)?\{\\?>\\?>(?P<text>(?:(?!\n\s*\n|\{>>).){0,4000}?)\\?<\\?<\}", re.S
)
_STARTS_BLOCK = pattern(
    r"\s*(?:$|[-*+]\s|\d{1,9}[.)]\s|#|[-=_*]{3}|\||```|~~~|:::|<!--|\*\*[^*]{1,40}(?::\*\*|\*\*:)"
    rf"|{ANSWER_TAG})"
)
_MID_SENTENCE = pattern(r"\s*[a-z][a-z'’,]*(?:\s|$)")


class CommentMark(NamedTuple):
    """The position of one comment: a `> Comment:` quote, or inline CriticMarkup."""

    span: Span
    """A quote covers its lines whole, and ends at the start of the next."""
    is_inline: bool


def find_comments(lines: Sequence[str], blocks: Sequence[Block]) -> tuple[CommentMark, ...]:
    source = "".join(lines)
    has_quote = ">" in source and any(word in source.lower() for word in ("comment", "amendment to the terms"))
    has_critic = "<}" in source
    if not has_quote and not has_critic:
        return ()
    hiding = [
        block
        for block in blocks
        if block.kind in ("fence", "comment", "front_matter") or (block.kind == "indented" and not block.level)
    ]
    hidden = {line for block in hiding for line in range(block.start, block.end)}
    quotes = list(_quotes(lines, hidden)) if has_quote else []
    hidden |= {line for mark in quotes for line in range(mark.span.line, mark.span.end_line)}
    return tuple(sorted([*quotes, *(_inline_comments(lines, hidden) if has_critic else ())]))


def _quotes(lines: Sequence[str], hidden: set[int]) -> Iterator[CommentMark]:
    end = 0
    for start, text in enumerate(lines):
        if start < end or start in hidden or not (label := _label(lines, start)):
            continue
        # Editors do not carry `>` on to the next line. Once we have written a thread, a blank line follows it, so a
        # line that touches it was typed there. Below a comment that was typed freely, it may be the plan's own.
        takes_bare_lines, end = bool(label["marker"]), start + 1
        while end < len(lines) and end not in hidden:
            text = lines[end]
            takes_bare_lines = takes_bare_lines or _runs_on(lines[start - 1] if start else "", text)
            if not text.lstrip().startswith(">") and (not takes_bare_lines or _STARTS_BLOCK.match(text)):
                break
            takes_bare_lines = takes_bare_lines or bool(REPLY_LABEL.match(text.lstrip("> \t")))
            end += 1
        yield CommentMark(Span(start, 0, end, 0), is_inline=False)


def _runs_on(above: str, below: str) -> bool:
    """Whether `below` continues a comment: it starts in mid-sentence, and the comment interrupted no sentence."""
    is_item = bool(_STARTS_BLOCK.match(above))
    is_unfinished = above.strip()[-1:] not in ".!?:" and (not is_item or below[:1].isspace())
    return bool(_MID_SENTENCE.match(below)) and not is_unfinished


def _label(lines: Sequence[str], line: int) -> Match | None:
    """Matches the label of a comment. A quote such as "Comment on the style of your peers" has none."""
    label = COMMENT_LABEL.match(lines[line])
    if not label or label["callout"] or label["marker"]:
        return label
    rest = " ".join(
        [
            lines[line][label.end() :],
            *(text.lstrip("> \t") for text in lines[line + 1 : line + 4] if text.lstrip().startswith(">")),
        ]
    )
    on = ON_QUOTE.match(rest)
    is_emphasised = label[0].endswith(("*", "_"))
    return label if is_emphasised or (on and not (on["bare"] and "\n" in on["bare"])) else None


def _inline_comments(lines: Sequence[str], hidden: set[int]) -> Iterator[CommentMark]:
    shown = ["" if index in hidden else without_code(bare(line)) for index, line in enumerate(lines)]
    position = locator(shown)
    for found in CRITIC_MARKUP.finditer("\n".join(shown)):
        yield CommentMark(Span(*position(found.start()), *position(found.end())), is_inline=True)


def without_marks(lines: Sequence[str], marks: Sequence[CommentMark]) -> Sequence[str]:
    """The lines with their inline comments blanked, so that columns stay true. Highlighted words stay."""
    shown = list(lines)
    for (line, column, end_line, end_column), is_inline in marks:
        if is_inline:
            source = "".join(shown[line : end_line + 1])
            end = len(source) - len(shown[end_line]) + end_column
            shown[line : end_line + 1] = split_lines(source[:column] + _blanked(source[column:end]) + source[end:])
    return shown


def without_inline_comments(line: str) -> str:
    return CRITIC_MARKUP.sub(lambda found: _blanked(found[0]), line) if "<}" in line else line


def _blanked(comment: str) -> str:
    highlighted = comment[3 : comment.index("==}")] if comment.startswith("{==") else ""
    return highlighted + re.sub(r"[^\r\n]", " ", comment[len(highlighted) :])
