"""Patterns for how authors say that a question is answered, still open, or no question at all."""

import re
from functools import lru_cache

from workdoc_grammar.languages.words import ANY, TRANSLATED, UNSPACED, WORD_END, WORD_START
from workdoc_grammar.markdown.inline import comparable, without_code, without_struck
from workdoc_grammar.markdown.normal import Loose, normal
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.threads.supersession import is_superseded

_SECTION = pattern(rf"(?:\d+ )*(?:\w+ ){{0,3}}?{UNSPACED}{{0,8}}?{ANY.open_questions}(?: .*|{UNSPACED}.*)?")
_WHERE_OR_WHEN = rf"(?: (?:\d+|in|on|by|at|as|per|via|from|with|during|after|above|below|inline)\b.*|{UNSPACED}*)"
# Not with a count, nor "resolved ones are struck out", nor "resolved and open questions".
_CLOSED_SECTION = pattern(
    rf"(?:\d+ )*(?:\w+ )*?(?:{ANY.resolved} ?{ANY.open_questions}.*"
    rf"|{UNSPACED}{{0,8}}?{ANY.open_questions}(?:all \d+|\B\d|\D)*?{ANY.resolved}{_WHERE_OR_WHEN})"
)
_COMPOUND = pattern(r"(?<=open)-(?!quest)", re.I)
_CONSIDERATIONS = pattern(rf"(?:\d+ )*{ANY.considerations}")
_ASIDE = pattern(r"\(.*\)| [—–-] .*")
_NUMERAL = pattern(rf"^{ANY.numerals}[.,]")
_JOINT = pattern(rf"[&/+,]|{WORD_START}{ANY.conjunction}{WORD_END}", re.I)
_ABOUT_QUESTIONS = pattern(rf"{WORD_START}(?:{ANY.question}|{ANY.open_questions}){WORD_END}")
_ASKS = pattern(rf"\?|{ANY.asks}[.*_]*$")

CLOSED = pattern(rf"^(?!.*{WORD_START}{ANY.partly}).*?{WORD_START}{ANY.resolved}{WORD_END}")
"""Matches "resolved" and the like in the name of a section or a group, or in a status."""
NOTHING = Loose(rf"[\W_]*{ANY.none}{WORD_END}[^?]*$|[\W_]*(?:todo\W*)?$|\[[^\]]+\]:", re.I)
REMARK = Loose(rf"[\W_]*{ANY.remark}(?: ?[A-Z]?-?\d+)?(?: ?\([^)]*\))?[*_]*(?: ?[:—–\]]| - |\.[*_]|$)", re.I)
"""The label of an assumption, a risk or a note."""
LINK_TO_HEADING = pattern(r"[\W\d_]*?\[(?:[^\[\]]|\[[^\[\]]*\]){1,300}\]\(#[^()\s]*\)[\W_]*$|\[\[#[^\[\]]*\]\]$")
"""An entry in a table of contents."""
LATER = pattern(rf"{WORD_START}{ANY.later}{WORD_END}")
"""In the name of a list: its questions are put off, and so hold nothing up."""
PROMPT = pattern(r"[\W_]*What (?:parts of the design do you expect|related issues do you consider)", re.I)
"""Boilerplate from the RFC template that many projects share."""
ANSWER = Loose(
    rf"[\W_]{{0,6}}(?:(?:a|{ANY.answer}|{TRANSLATED.resolved})(?: ?\([^)]*\))?[*_]*\s*[:—–]"
    rf"|(?:resolved|decided|answered)\b[*_]*(?= |\.|$)|{TRANSLATED.resolved}[*_]*(?=\.|$)"
    rf"|{ANY.status}[*_: ]+(?={ANY.resolved}))"
    r"[*_]*\s*(?P<text>.*)",
    re.I,
)
UNDECIDED = Loose(
    r"(?:[\W_]{0,9}?~~)?[^~]*+~~[\W_]*$"  # All of it is struck out.
    r"|[\W_]*(?:(?:tbd|todo|undecided|unresolved|to be \w+|your answer)(?![a-z])"
    rf"|{ANY.not_yet}{WORD_END}|{ANY.undecided}[*_]*(?:$|[.,;:)]| ?\(| [—–-])|$)",
    re.I,
)
BARE_PLACEHOLDER = Loose(rf"[\W_]*{ANY.undecided}?[\W_]*$", re.I)
_PROMPT_TO_ANSWER = Loose(r"[*_]*\[a?wait(?:ing)? (?:\w+ ){0,2}(?:response|input|answer|choice)\][*_]*", re.I)
PARTLY = pattern(rf"{WORD_START}{ANY.partly}", re.I)

_SAYS_SOMETHING = rf"[*_]* ?:[*_]* ?(?!TBD|(?i:{TRANSLATED.undecided}))[^\s*_]"
_AFTER_SIGN = (
    rf"(?:→|->|\?[*_]*+ ?[—–-]?) ?[*_]*+(?:A(?!.{{0,300}}?\bB[*_]*:)|Answer|Decision|(?i:{TRANSLATED.answer}))"
)
_IN_BOLD = rf"\*\*(?:Decision|Answer|Resolution|(?i:{TRANSLATED.answer}))"
# What follows the arrow neither asks again, nor lists options, nor only leans one way.
_ARROW = (
    r"(?:\?[*_)]*+|^\*\*[^*?]{1,200}\*\*:?|^[^?()]{1,20}\([^?()]{1,200}\)) ?(?:→|⇒|[-=]>) ?+(?=[^?]*$)"
    rf"(?![\W_]*(?i:{ANY.recommendation}|{ANY.leaning}|{ANY.options}){WORD_END})(?![*_]*A[*_]*[:)])(?=\W*\w)"
)
_MARKS = (
    r"\b(?:RESOLVED|DECIDED|ANSWERED)\b|✅",
    r"(?:\*\*|[(\[—–] ?|[?.][*_]* )(?:Resolved|Decided|Answered)\b|\((?:resolved|decided|answered)\b",
    rf"(?:\*\*|[(\[]|[—–→] ?)(?i:{TRANSLATED.resolved}) ?(?:[*)\]:.,(]|$)",
    rf"(?:{_AFTER_SIGN}|{_IN_BOLD}){_SAYS_SOMETHING}",
    r"\?[*_]* (?:[—–→-] |-> )?[*_]*(?:Yes|No)[*_]*(?:[.,;]| [—–-])[^?]*$",
    _ARROW,
)
_STRUCK = Loose(r"(?:[*_]*~~[^~]*+~~[*_]*\??\s*)++[^?]*$")
"""Matches struck-through text that no question follows."""
_MARKED = Loose("|".join(_MARKS))

ANSWER_WITHIN = Loose(
    rf"(?:(?:{_AFTER_SIGN}|{_IN_BOLD})[*_]* ?:[*_]*"
    r"|\?[*_]* (?:[—–→-] |-> )?(?=[*_]*(?:Yes|No)[*_]*(?:[.,;]| [—–-]))"
    rf"|{_ARROW})(?P<text>.*)"
)

UNSURE = Loose(
    rf"\?[\s*_)]*$|\?\s|{WORD_START}{ANY.unsure}{WORD_END}"
    r"|^\W*(?:do ?n['’]?o?t know|(?:what|which|how|why|who) (?:do|does|did|is|are|would|should|about)\b"
    r"|(?:can|could|would|should|do) (?:you|we|i)\b)",
    re.I,
)
"""In an answer: it asks something, or says that the person does not know."""
REPLY = pattern(r"(?:\*\*|__)Reply(?::\*\*|\*\*:|:__)", re.I)


@lru_cache(maxsize=4096)
def names_questions(title: str) -> bool:
    """Whether it is the name of a list of open questions. "Open-source questions" is none."""
    name = _COMPOUND.sub("", normal(title))
    forms = (name, _NUMERAL.sub("", _ASIDE.sub("", name)))
    return any(_SECTION.fullmatch(comparable(form)) for form in forms) and not name.endswith("?")


@lru_cache(maxsize=4096)
def names_remarks_too(title: str) -> bool:
    """Whether a list with that name holds more than questions, as "Risks and open questions" does."""
    if not names_questions(title):
        return bool(_CONSIDERATIONS.fullmatch(comparable(title)))
    parts = [name for part in _JOINT.split(_ASIDE.sub("", normal(title))) if (name := comparable(part))]
    return any(map(names_questions, parts)) and not all(map(_ABOUT_QUESTIONS.search, parts))


def names_closed_questions(title: str) -> bool:
    """Whether the name of a list of open questions says that all of them are resolved."""
    name = comparable(title)
    return bool(CLOSED.search(name) and _CLOSED_SECTION.fullmatch(name))


def without_prompt(slot: str) -> str:
    """Without a template's `[Wait for user response]`, which people type beside as often as over."""
    prompt = _PROMPT_TO_ANSWER.search(slot)
    return f"{slot[: prompt.start()]}{slot[prompt.end() :]}".strip() if prompt else slot


def asks(text: str) -> bool:
    return bool(_ASKS.search(normal(text)))


def is_marked(text: str) -> bool:
    """Whether a question's own text says that it is answered."""
    return has_mark(text) or bool(_STRUCK.match(without_code(text)))


def has_mark(text: str) -> bool:
    """Whether it has a word or a sign for answered, which is not struck out."""
    return bool(_MARKED.search(without_struck(without_code(text)))) or is_superseded(text)
