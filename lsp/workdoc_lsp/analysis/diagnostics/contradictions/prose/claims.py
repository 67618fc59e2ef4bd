"""What a statement claims: its words with one point left out, and the values that it allows at that point."""

import re
from functools import lru_cache
from typing import NamedTuple

from workdoc_grammar.markdown.patterns import pattern
from workdoc_lsp.analysis.diagnostics.contradictions.prose import words
from workdoc_lsp.analysis.diagnostics.contradictions.prose.quantities import QUANTITY, read_quantity

_LONGEST_STATEMENT = 300
# "The timeout is 5 s" leaves it to a title to say which timeout.
_FEWEST_SUBJECT_WORDS = 2
_FORBIDDEN, _REQUIRED = 0, 1
_LABEL = pattern(r"^(?:[A-Z]\.|\d+\.|D-?\d+:|Decision:) ")
# It denies the verb, as the "not" of "files not in the cache are fetched" does not.
_PLAIN_NEGATION = pattern(r"(?:^|\b(?:must|shall|should|will|can|do|is|are) )(?:not|never) (?!always)|\bnever \w+s\b")
_SPELLINGS = (
    (pattern(r"\bcan(?:not|'t)\b"), "can not"),
    (pattern(r"\bwon't\b"), "will not"),
    (pattern(r"n't\b"), " not"),
    (pattern(r"\bdoes not (\w+)"), r"never \1s"),
    (pattern(r"\b(is|are) (?:forbidden|prohibited)\b"), r"\1 not required"),
)


class Claim(NamedTuple):
    subject: tuple[str, ...]
    """Only claims with the very same subject are compared."""
    low: float
    high: float


def without_label(statement: str) -> str:
    return _LABEL.sub("", " ".join(statement.replace("**", "").split())).rstrip(".")


@lru_cache(maxsize=16384)
def claims_in(statement: str) -> tuple[Claim, ...]:
    if len(statement) > _LONGEST_STATEMENT or "?" in statement:
        return ()
    text = without_label(statement).casefold().replace("`", "").replace("’", "'")
    for spelling, usual in _SPELLINGS:
        text = spelling.sub(usual, text)
    return tuple(claim for claim in (_amount(text), _yes_or_no(text)) if claim)


def _amount(text: str) -> Claim | None:
    values = [match for match in QUANTITY.finditer(text) if words.SETS_A_VALUE.search(text, 0, match.start())]
    if len(values) != 1:
        return None
    [value] = values
    before, after = text[: value.start()], text[value.end() :]
    rest = before + after
    if words.NEGATION.search(rest) or words.OFFER.search(rest) or words.UNSETTLES_A_VALUE.search(after):
        return None
    dimension, low, high = read_quantity(value)
    return Claim((before, dimension, after), low, high) if _is_definite(rest) else None


def _yes_or_no(text: str) -> Claim | None:
    negations = len(words.NEGATION.findall(text))
    if negations > 1 or (negations and not _PLAIN_NEGATION.search(text)):
        return None
    subject = re.sub(r"\b(?:must|shall|do|always|not|never) ", "", text)
    # "One replica must be local" leaves room for one that must not.
    if QUANTITY.match(subject) or not _is_definite(subject):
        return None
    value = _FORBIDDEN if negations else _REQUIRED
    return Claim((re.sub(r"\b(?:is|are)\b", "be", subject),), value, value)


def _is_definite(text: str) -> bool:
    subject_words = re.findall(r"[^\W\d_]+", words.GRAMMAR.sub("", text))
    return len(subject_words) >= _FEWEST_SUBJECT_WORDS and not words.LOOSE.search(text)
