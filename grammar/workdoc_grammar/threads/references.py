"""Finds references in prose: "fork 2", "#2", "Q2", "step 3", "option B", "A in fork 2"."""

import re
from typing import Literal, NamedTuple

from workdoc_grammar.markdown.inline import without_code
from workdoc_grammar.markdown.patterns import pattern


class Reference(NamedTuple):
    """A reference to a fork, a step or an option."""

    kind: Literal["fork", "step", "option"]
    line: int
    column: int
    end_column: int
    number: int | None = None
    """The fork or step. None for an option of the fork that the text is in."""
    option: str | None = None
    certain: bool = True
    """`#12` may be an issue, and `Q3` a quarter."""


_FORK = r"(?:\b(?i:fork) #?|(?<![\w&/])#|\b[QF])"
_REFERENCE = pattern(
    rf"(?:\b(?i:option) )?\b(?P<option_before>[A-Z])[*_]{{0,2}} (?:in|of|from|on) {_FORK}(?P<fork_after>[0-9]{{1,6}})\b"
    rf"|{_FORK}(?P<fork>[0-9]{{1,6}})\b(?!\.\d)"
    r"(?:(?:['’]s (?:option |choice (?:of )?)?|,? option | (?:chose|picked|settled on|went with) (?:option )?| \()"
    r"(?P<option_after>[B-HJ-Z]\b|(?<=option )A\b|A\b(?! [a-z])))?"
    r"|\b(?i:step) (?P<step>[0-9]{1,6})\b(?!\.\d)"
    r"|\b(?i:option) (?P<option>[A-Z])\b"
)
_TRACKER = pattern(r"(?:issue|pr|mr|request|ticket|bug|fixes|closes|key|press)\s*$", re.I)


def find_references(text: str, line: int = 0) -> list[Reference]:
    references = []
    for match in _REFERENCE.finditer(without_code(text)):
        place = (line, match.start(), match.end())
        if match["step"]:
            references.append(Reference("step", *place, int(match["step"])))
        elif match["option"]:
            references.append(Reference("option", *place, option=match["option"]))
        elif not _TRACKER.search(text, max(0, match.start() - 12), match.start()) or "ork" in match[0].lower():
            option = match["option_before"] or match["option_after"]
            number = int(match["fork"] or match["fork_after"])
            certain = "fork" in match[0].lower()
            references.append(Reference("option" if option else "fork", *place, number, option, certain))
    return references
