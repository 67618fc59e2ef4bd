"""How authors say that a question is answered, still open, or no question at all."""

import re

from workdoc_grammar.markdown.patterns import pattern

CLOSED = pattern(r"(?<!be )(?<!not )\b(?:resolved|answered|closed|decided|settled)\b(?! (?:before|later)\b)")
"""In the name of a section or a group."""
NOTHING = pattern(
    r"[\W_]*(?:none|n/?a|nothing|tbd|no (?:\w+ ){0,3}(?:questions?|decisions?|issues|items)|there are (?:currently )?no"
    r"|all (?:\w+ ){0,6}(?:resolved|answered|addressed|settled))(?![a-z]| of)[^?]*$"
    r"|[\W_]*(?:todo\W*)?$|\[[^\]]+\]:",
    re.I,
)
PROMPT = pattern(r"[\W_]*What (?:parts of the design do you expect|related issues do you consider)", re.I)
"""Left in from the RFC template that many projects share."""
ANSWER = pattern(
    r"[\W_]{0,6}(?:(?:a|ans|answer|decision|decided|resolution|resolved|response|outcome)\b(?: \([^)]*\))?[*_]*\s*[:—–]"
    r"|(?:resolved|decided|answered)\b[*_]*(?= |\.|$)|status[*_: ]+(?=resolved|decided|answered|closed))"
    r"[*_]*\s*(?P<text>.*)",
    re.I,
)
UNDECIDED = pattern(
    r"[\W_]*(?:(?:tbd|todo|undecided|unresolved|to be \w+|your answer)(?![a-z])"
    r"|(?:pending(?: \w+){0,2}|open|unknown)[*_]*(?:$|[.,;:)]| [—–(-])|$)",
    re.I,
)
PARTLY = pattern(r"\b(?:partially|partly|mostly|not(?: yet)?) (?:resolved|decided|answered)", re.I)

_SAYS_SOMETHING = r"[*_]*:[*_]* ?(?!TBD)[^\s*_]"
_MARKS = (
    r"\b(?:RESOLVED|DECIDED|ANSWERED)\b|✅|^[*_]*~~",
    r"(?:\*\*|[(\[—–] ?|[?.][*_]* )(?:Resolved|Decided|Answered)\b|\((?:resolved|decided|answered)\b",
    rf"(?:→|->|\?[*_]*+ ?[—–-]?) ?[*_]*+(?:A|Answer|Decision){_SAYS_SOMETHING}",
    rf"\*\*(?:Decision|Answer|Resolution){_SAYS_SOMETHING}",
    r"\?[*_]* (?:[—–→-] |-> )?[*_]*(?:Yes|No)[*_]*(?:[.,;]| [—–-])[^?]*$",
)
MARKED = pattern("|".join(_MARKS))
"""In the question's own text."""

ANSWER_WITHIN = pattern(
    r"(?:(?:→|->|\?[*_]*+ ?[—–-]?) ?[*_]*+(?:A|Answer|Decision)[*_]*:[*_]*"
    r"|\*\*(?:Decision|Answer|Resolution)[*_]*:[*_]*"
    r"|\?[*_]* (?:[—–→-] |-> )?(?=[*_]*(?:Yes|No)[*_]*(?:[.,;]| [—–-])))(?P<text>.*)"
)

UNSURE = pattern(
    r"\?[\s*_)]*$|\?\s|\b(?:not (?:really |quite |too )?(?:sure|certain)|unsure|no (?:idea|clue)|dunno|idk"
    r"|(?:i|we) (?:do ?n['’]?o?t know|can(?:['’]?t|not) (?:say|decide|tell)))\b"
    r"|^\W*(?:do ?n['’]?o?t know|(?:what|which|how|why|who) (?:do|does|did|is|are|would|should|about)\b"
    r"|(?:can|could|would|should|do) (?:you|we|i)\b)",
    re.I,
)
"""In an answer: it asks something, or says that the person does not know."""
REPLY = pattern(r"(?:\*\*|__)Reply(?::\*\*|\*\*:|:__)", re.I)

BARE_PLACEHOLDER = pattern(
    r"[\W_]*(?:tbd|todo|undecided|unresolved|to be \w+|your answer(?: here)?|pending|open|unknown)?[\W_]*", re.I
)
