"""The English that the rule knows. Each pattern reads lower-case text with single spaces."""

import re

from workdoc_grammar.markdown.patterns import pattern


def _any_word(*lists: str) -> re.Pattern[str]:
    return pattern(rf"\b(?:{'|'.join(' '.join(lists).split())})\b")


# With one of these, a statement and its rival may both be true.
LOOSE = _any_word(
    # An exception, a condition, or a clause that picks out some of the subject.
    "except unless but only otherwise if when whenever where while whether that which who whose",
    r"once as\ssoon\sas (?:after|before)\s(?:the|an?)",
    # A change over time.
    "now currently today initially later eventually temporarily until yet still then next was were did had",
    # One among several.
    "some sometimes many several few often usually typically also too another other additional extra either",
    # A guess, or a bound that is no part of the amount.
    r"may might could would about around roughly approximately least most than at\sa\sminimum at\sminimum",
    # The subject is somewhere else.
    "it its they them their this these those there here such",
)
NEGATION = _any_word("not never no none nor neither nobody nothing without")
# What is possible, or on offer, at one amount may be so at another.
OFFER = _any_word(r"can able allowed an?\svalid support\w* accept\w* offer\w* available options? versions?")
GRAMMAR = _any_word("an? the we our is are be must shall should will can to of for at in on set use every each")

# These give their subject one value. Any other verb may be true of two, as "alerts fire at 80%" and "at 95%" are.
_BEFORE_THE_ONLY_VALUE = (
    r"(?:\b(?:is|are|be|equals?|defaults? to)|=)(?: set to| fixed at| capped at| limited to)?",
    r"^(?:we )?(?:set|limit|cap) .+ (?:to|at)",
    r"\b(?:timeout|ttl|lifetime|limit|quota) of",
    r"\b(?:has|have|retried|(?:last|cost|hold|contain|get|keep|run|wait|expire)s?)",
    r"(?:\b(?:is|are|be|stays?|remains?) (?:kept|retained|stored|cached|held|locked|valid)|\blasts?) for",
    r"^(?:we )?(?:keep|retain|store|cache) .+ for",
    r"\b(?:expires?|times? out|(?:is|are|be) (?:deleted|purged|locked|closed)) after",
    r"\b(?:runs?|rotate[sd]?|refresh(?:es|ed)?|poll(?:s|ed)?|sync(?:s|ed)?) every",
)
SETS_A_VALUE = pattern(rf"(?:{'|'.join(_BEFORE_THE_ONLY_VALUE)}) $")
# After an amount, these make it part of the subject, a list, a range or a bound.
UNSETTLES_A_VALUE = _any_word("is are be must shall should will has have and or to plus before max maximum minimum")
