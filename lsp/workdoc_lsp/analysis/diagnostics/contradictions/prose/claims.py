"""A statement's clauses, each reduced to its subject's words, its quantities, its names and its polarity."""

import re
from functools import lru_cache
from typing import NamedTuple

from workdoc_grammar.markdown.patterns import pattern
from workdoc_lsp.analysis.diagnostics.contradictions.prose import words
from workdoc_lsp.analysis.diagnostics.contradictions.prose.quantities import (
    QUANTITY,
    Quantity,
    is_amount,
    read_quantity,
)

_LONGEST_STATEMENT = 2000
_MOST_WORDS = 14
_AMOUNT, _NOT = "\ue000", "\ue001"
_TOKEN = pattern(rf"`[^`]+`|[^\W_][\w.+#/']*[\w+#]|[^\W_]|[,:{_AMOUNT}{_NOT}]")
_LABEL = pattern(r"^(?:[A-Z0-9]\.|Decision:|[A-Z]{1,4}-?\d+:) ")
_RHYTHM = pattern(r"\b(hour|dai|week|month|year)ly$")
_CITATION = pattern(r"(?<![a-z])(?:step|fork|task|section|line|issue|requirement|option)s?:? #?\d[\d., ]*", re.I)
_SHARES = {"half": 2, "a quarter": 4, "a fifth": 5, "a tenth": 10}
_SHARE = pattern(rf"\b({'|'.join(_SHARES)}) of(?! an? )")
_DOES_THE_JOB = pattern(r"(?:is|[a-z]+[^s]s) (?:our|the|all|every)$")
_EMPTY_WORDS = words.FUNCTION_WORDS | words.LIGHT_VERBS
# "May not be kept longer than" sets a bound, and bans nothing.
_NEGATED_BOUND = pattern(r"\b(?:no|not|never)\b(.{1,60}?) (?:more|longer|larger|further|higher) than\b", re.I)
_CEILING = pattern(r"\b(?:max(?:imum)?|cap(?:s|ped)?|limit(?:s|ed)?|ceiling)\b|at most$", re.I)
_FLOOR = pattern(r"\b(?:min(?:imum)?|floor)\b(?<!\d min)", re.I)


class Word(NamedTuple):
    stem: str
    is_name: bool
    previous: str
    """The content word or amount before it, or nothing at the start."""
    link: str
    """What stands between the two: nothing, `is` for an auxiliary, a preposition, or `,` for anything else."""


class Claim(NamedTuple):
    text: str
    words: tuple[Word, ...]
    subject: frozenset[str]
    names: frozenset[str]
    quantities: tuple[Quantity, ...]
    is_ban: bool
    is_plainly_positive: bool
    negated: str
    """The word that directly follows a negation."""


@lru_cache(maxsize=16384)
def claims_in(statement: str) -> tuple[Claim, ...]:
    text = _LABEL.sub("", " ".join(statement[:_LONGEST_STATEMENT].replace("*", "").replace("’", "'").split()))
    text = re.sub(r"\b(?:can|won|shan)'t\b|\b(\w+)n't\b", r"\1 not", text.partition(" Rationale:")[0], flags=re.I)
    if words.EXCEPTIONS.search(words.REASONS.sub("", text)):
        return ()
    sentences = [sentence for sentence in re.split(r"(?<=[.!?;]) ", text) if not words.WEIGHING.search(sentence)]
    clauses = [words.ASIDES.sub("", sentence).strip(" .;") for sentence in sentences]
    claims = [_read(clause) for clause in clauses if not words.QUALIFIERS.search(clause)]
    return tuple(claim for claim in claims if 0 < len(claim.subject) <= _MOST_WORDS)


def _normalised(clause: str) -> str:
    """Amounts and bounds in the one spelling that `QUANTITY` reads."""
    text = re.sub(r"`:?([\d.:-]+ ?\w{0,3})`", r"\1", re.sub(r"'(?:ll|re|ve)\b", "", clause))
    text = re.sub(r"`([\w.-]+) ?[:=] ?(\d+)`", r"`\1` \2", text)
    text = _NEGATED_BOUND.sub(r"\1 at most", text)
    text = re.sub(r"\bonce (?:an?|per) (?=hour|day|week|month|quarter|year)", "every 1 ", text)
    text = re.sub(r"(?<=[a-z])-(in|out|up|on|off)\b", r"\1", text)  # Check-in is not check-out.
    text = _SHARE.sub(lambda match: f"{100 // _SHARES[match[1]]}% of", text)
    return _RHYTHM.sub(lambda match: f"every 1 {match[1].replace('dai', 'day')}", _CITATION.sub("", text))


def _take_quantities(text: str) -> tuple[str, tuple[Quantity, ...]]:
    """The text with a sign in place of each amount, and those amounts."""
    bound = "at_most" if _CEILING.search(text) else "at_least" if _FLOOR.search(text) else ""
    quantities: list[Quantity] = []

    def take(match: re.Match[str]) -> str:
        if not is_amount(match):
            # The words that it ran over may hold an amount of their own.
            head, space, rest = match[0].partition(" ")
            return head + space + QUANTITY.sub(take, rest)
        quantities.append(read_quantity(match, bound))
        return f" {_AMOUNT} {match['kind'] or ''} {match['counted'] or ''} "

    return QUANTITY.sub(take, text), tuple(quantities)


def _read(clause: str) -> Claim:
    text, quantities = _take_quantities(_normalised(clause))
    # Beside an amount, as in "an hour without a touch", it bans nothing.
    text = text.replace(" without ", " with ") if quantities else text
    text, negations = words.NEGATIONS.subn(f" {_NOT} ", text)
    tokens = _TOKEN.findall(text)
    found: list[Word] = []
    previous = link = negated = ""
    for index, token in enumerate(tokens):
        stem = words.stem(token.strip("`"))
        is_name = _is_name(tokens, index)
        if token == _AMOUNT:
            previous, link = _AMOUNT, ""
        elif token == _NOT or (stem in words.AUXILIARIES and not is_name):
            link = link or "is"
        elif token in ",:" or (stem in _EMPTY_WORDS and not is_name):
            link = stem if stem in words.PREPOSITIONS else link if link in words.PREPOSITIONS else ","
        else:
            found.append(Word(stem, is_name and link not in ("for", "to", "from"), previous, link))
            negated = stem if index and tokens[index - 1] == _NOT else negated
            previous, link = stem, ""
    is_opposed = bool(words.OPPOSING.search(text))
    subject = frozenset(word.stem for word in found)
    return Claim(
        clause,
        tuple(found),
        subject,
        frozenset(word.stem for word in found if word.is_name),
        quantities,
        negations == 1 and not is_opposed,
        not negations and not is_opposed,
        negated,
    )


def _is_name(tokens: list[str], index: int) -> bool:
    """Going by its spelling, or by its place in "X is the …" or "we chose x"."""
    token = tokens[index]
    if token[0].isdigit() or tokens[index + 1 : index + 2] == [":"]:
        return False
    if token[0] == "`" or any(letter.isupper() or letter.isdigit() for letter in token[1:]):
        return True
    if index == 0:
        is_common = (token.endswith("s") and token[-2:] != "us") or words.stem(token) in words.FUNCTION_WORDS
        return not is_common and bool(_DOES_THE_JOB.match(" ".join(tokens[1:3])))
    is_chosen = tokens[index - 1] in ("picked", "chose") and index == len(tokens) - 1
    return is_chosen or (token[0].isupper() and token != "I" and tokens[index - 1] != ":")
