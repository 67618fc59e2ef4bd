"""The seal, `*Settled on DATE by NAME (digest).*`: who decided, and whether the Input or Resolution has changed."""

import re
from typing import NamedTuple

from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import digest, one_line, today
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.threads.answers import spoken
from workdoc_grammar.threads.supersession import split_marks

SEAL = pattern(
    r"^ {0,3}[*_]*Settled\s+on\s+(?P<date>\d{4}-\d\d-\d\d)(?:\s+by\s+(?P<by>[^()*]{1,100}?))?"
    r"\s+\\?\((?P<digest>[0-9a-f]{6})\\?\)"
    r"(?P<changed>(?:,\s+but\s+changed\s+since)?)\.?[*_]*",
    re.M,
)
CHANGED = ", but changed since"
"""Added to the seal of a fork whose ✅ we took off."""
_OF_BOTH = 4


class Sealed(NamedTuple):
    """A Resolution's text, split at its seals."""

    decision: str
    """The text above the first seal, with any later marks such as `Superseded by fork 2.`"""
    recorded: str
    """The digest in the last seal."""
    above: str
    """All text above the last seal."""
    below: str
    """What the person typed below the last seal."""
    says_changed: bool = False
    date: str = ""
    by: str = ""

    def holds_for(self, answer: str) -> bool:
        return not self.below and self.recorded == seal_digest(answer, self.above)

    def was_made_for(self, answer: str) -> bool:
        """Whether the Input is as it was, so that any change is in the Resolution."""
        return self.recorded[_OF_BOTH:] == seal_digest(answer, "")[_OF_BOTH:]


def unseal(source: str) -> Sealed | None:
    seals = list(SEAL.finditer(source))
    if not seals:
        return None
    _, marks = split_marks(source[seals[0].end() :])
    decision = "\n\n".join([source[: seals[0].start()].strip("\n"), *marks]).strip("\n")
    below, _ = split_marks(source[seals[-1].end() :])
    last, by = seals[-1], one_line(seals[-1]["by"] or "").replace("\\", "")
    above = source[: last.start()]
    return Sealed(decision, last["digest"], above, spoken(below), bool(last["changed"]), last["date"], by)


def seal_digest(answer: str, resolution: str) -> str:
    """Four digits for both texts, then two for the Input alone. Saved plans hold it, so it must not change."""
    words, _ = split_marks(SEAL.sub("", resolution))
    said = wording(spoken(answer))
    return digest(f"{said}\n{wording(spoken(words))}")[:_OF_BOTH] + digest(said)[:2]


def seal_for(answer: str, resolution: str) -> str:
    return f"*Settled on {today()} ({seal_digest(answer, resolution)}).*"
