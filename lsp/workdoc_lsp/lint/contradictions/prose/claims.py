"""Extracts claims from a statement, so that statements can be compared."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import inf
from typing import NamedTuple

from workdoc_grammar.markdown.patterns import pattern
from workdoc_lsp.lint.contradictions.prose import words
from workdoc_lsp.lint.contradictions.prose.quantities import QUANTITY, read_quantity

_LONGEST_STATEMENT = 300
_FORBIDDEN, _ALLOWED, _REQUIRED = 0, 1, 2
_LABEL = pattern(r"^(?:[A-Z]\.|\d+\.|D-?\d+:|Decision:|Invariant:) ")


class Claim(NamedTuple):
    """The words of a subject, and the range of values that a statement allows it."""

    subject: tuple[str, ...]
    """What is measured, then the sorted words. Only claims with the very same subject are compared."""
    order: tuple[str, ...]
    low: float
    high: float


def without_label(statement: str) -> str:
    return _LABEL.sub("", " ".join(statement.replace("**", "").split())).rstrip(".")


@lru_cache(maxsize=16384)
def claims_in(statement: str) -> tuple[Claim, ...]:
    if len(statement) > _LONGEST_STATEMENT or "?" in statement:
        return ()
    text = re.sub(r"`(\d\w*)`", r"\1", without_label(statement).casefold().replace("’", "'"))
    text, *asides = words.ASIDE.split(text)
    if any(words.QUALIFIES.search(aside) for aside in asides):
        return ()
    text = _respelled(text, words.SPELLINGS)
    claims = [*_amounts(_respelled(text, words.AMOUNT_SPELLINGS)), *_demands(_respelled(text, words.DEMAND_SPELLINGS))]
    # "The timeout is 5 s" leaves it to a title to say which timeout. A name in code says it alone.
    return tuple(claim for claim in claims if len(claim.order) > 1 or text.count("`") > 1)


def _respelled(text: str, spellings: Iterable[tuple[str, str]]) -> str:
    for spelling, usual in spellings:
        text = re.sub(spelling, usual, text)
    return " ".join(text.split())


def _amounts(text: str) -> Iterator[Claim]:
    for value in QUANTITY.finditer(text):
        before, after = text[: value.start()], words.PURPOSE.sub("", text[value.end() :])
        dimension, low, high = read_quantity(value)
        rest = re.sub(r"\b(?:to|at|for|with|of) $", "", before) + after
        if words.NEGATION.search(rest) or words.LOOSE.search(rest) or words.UNSETTLES.search(after):
            continue
        is_bound = value["firm"] and not before.endswith(("of ", "with "))
        if not is_bound and (words.OFFER.search(rest) or not words.ONE_VALUE.search(f"{before}#{dimension}{after}")):
            continue
        if value["unit"]:  # It already says what is measured.
            rest = re.sub(r"\b(?:size|length|duration)\b", "", rest)
        kind = f"every {dimension}" if before.endswith("every ") else dimension
        claim = _claim(kind, rest, words.AMOUNT_FRAME, words.AMOUNT_LINKS, low, high)
        yield claim
        if "limit" in claim.subject:  # A limit is one value, and a bound on what it limits.
            yield Claim(tuple(word for word in claim.subject if word != "limit"), claim.order, -inf, high)


def _demands(text: str) -> Iterator[Claim]:
    negations = len(words.NEGATION.findall(text))
    is_plain = negations == 0 or (negations == 1 and words.PLAIN_NEGATION.search(text))
    # "One replica must be local" leaves room for one that must not.
    if not is_plain or QUANTITY.match(text) or words.LOOSE.search(text):
        return
    if negations:
        low, high = _FORBIDDEN, _ALLOWED if "need not" in text else _FORBIDDEN
    else:
        low, high = _REQUIRED if re.search(r"\b(?:must|always)\b", text) else _ALLOWED, _REQUIRED
    yield _claim("demand", text, words.DEMAND_FRAME, words.DEMAND_LINKS, low, high)


def _claim(kind: str, text: str, frame: re.Pattern[str], links: frozenset[str], low: float, high: float) -> Claim:
    if passive := words.PASSIVE.fullmatch(text):
        text = passive.expand(r"\2 \1 \4" if passive[3] is None else r"\4 \2 \1 \3")
    order = tuple(_stem(word) for word in frame.sub("", text.replace(", ", " ")).split())
    return Claim((kind, *sorted(word for word in order if word not in links)), order, low, high)


def _stem(word: str) -> str:
    """Drops the endings of number and voice. But `user` and `users` differ, as HTTP and HTTPS do."""
    if not word.isalpha() or len(word) < len("logs") or word.endswith("tps"):
        return word.strip("`")
    word = {"sent": "send", "built": "build", "taken": "take", "written": "write"}.get(word, word)
    return re.sub(r"([gmnpt])\1ed$|e[sd]?$|(?<!s)s$", r"\1", re.sub(r"ie[sd]$", "y", word))
