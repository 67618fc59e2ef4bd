"""Finds lines that were probably meant as a comment, but are not parsed as one."""

import re
from typing import NamedTuple

from workdoc_grammar.layout.pieces import pieces_of
from workdoc_grammar.layout.sections import Section
from workdoc_grammar.markdown.patterns import pattern

_QUOTED_LABEL = pattern(
    r"\s*>[ \t*_]*(?:(?:coment|commnet|comemnt|commet|comment)[*_]*\s*[:,;—–-]+[*_]*|(?-i:comment)"
    r"|comment[*_]*(?= (?:\([^()]{1,30}\)|(?:from|by) [^:]{1,30})[*_]*:))\s+",
    re.I,
)
_BARE_LABEL = pattern(r"\s*[cC]omment:\s+(?=[^\W\d]+[,']?\w* \S)")


class NearComment(NamedTuple):
    """Lines that look like a comment, or like a reply to one."""

    line: int
    end: int
    words: str
    thread_line: int | None = None
    """The first line of the thread that it seems to answer."""


def find_near_comments(section: Section) -> list[NearComment]:
    if not any(">" in line or "omment:" in line for line in section.lines):
        return []
    threads = {span.end_line + 1: span.line for span, is_inline in section.comments if not is_inline}
    found = []
    for piece in pieces_of(section):
        if piece.kind not in ("quote", "paragraph", "item"):
            continue
        for line in range(piece.start, piece.end):
            text = section.lines[line]
            is_quote = text.lstrip().startswith(">")
            end = line + 1
            while is_quote and end < piece.end and section.lines[end].lstrip().startswith(">"):
                end += 1
            label = _QUOTED_LABEL.match(text) or _BARE_LABEL.match(text)
            follows = threads.get(line) if is_quote and not label and not section.lines[line - 1].strip() else None
            said = [text[label.end() if label else 0 :], *section.lines[line + 1 : end]]
            words = "\n".join(each.strip().lstrip("> \t") for each in said).strip()
            if words and (label or (follows is not None and words[0].islower())):
                found.append(NearComment(line, end, words, follows))
                break
    return found
