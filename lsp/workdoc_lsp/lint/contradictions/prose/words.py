"""The English word lists and patterns for extracting claims. Each reads lower-case text with single spaces."""

import re

from workdoc_grammar.markdown.patterns import pattern


def _any_word(*lists: str) -> re.Pattern[str]:
    return pattern(rf"(?<![\w`/-])(?:{'|'.join(' '.join(lists).split())})(?![\w`/-])")


_EXCEPTION = "except exceptions? unless but only otherwise if when whenever where while whether once another other"
_CHANGE = "now currently today initially later eventually temporarily until yet still then next was were did had"
# With one of these, a statement and its rival may both be true.
LOOSE = _any_word(
    f"{_EXCEPTION} {_CHANGE} that which who whose some sometimes many several few often usually typically also too",
    r"additional extra either might could would may\snot about around roughly approximately least most than",
    r"^(?:it|its|they|their) them this these those there here such (?:after|before)\s(?:the|an?) as\ssoon\sas",
)
# A reason or a further remark follows, which is passed over unless it qualifies what came before.
ASIDE = pattern(r"[.;] | [—–] |,? (?:because|so that|to (?:avoid|prevent|reduce)) |, (?:so|and|which|since) ")
QUALIFIES = _any_word(
    rf"{_EXCEPTION} {_CHANGE} default overrid\w+ may can instead however rejected \d\S* appl(?:y|ies) covers? during",
    r"^(?:for|in|on|at|per) (?:this|that|it|these|they)(?:\sis|\sare|'s)",
)
# Only after an amount: in "log in to save drafts", the purpose picks out the subject.
PURPOSE = pattern(r",? (?:to (?:save|keep|cut|limit|match|meet|satisfy|stay|protect) |and no (?:more|less|longer)).*")
NEGATION = _any_word("not never no none nor neither nobody nothing")
# A negation of the verb. Those in "files not in the cache", "users with no name" and "not on every run" are not.
_DENIAL = r"(?:^|\b(?:must|should|will|can|need|do|is|are) )not|\bnever|(?:^|s )no"
PLAIN_NEGATION = pattern(rf"(?:{_DENIAL})\b(?!.*\b(?:always|all|every|each|both|and)\b)")
PASSIVE = pattern(r"(.+?) (?:is|are|be) (?:not |never )?(\w+e[dn]|sent|built|run|read)\b(?:(.*) by (?!default))?(.*)")

_FRAME = r"an? the we our its their is are be must should can may do always all any every each by(?=\sdefault)"
DEMAND_FRAME = _any_word(_FRAME, "need not never no ever")
AMOUNT_FRAME = _any_word(_FRAME, r"^(?:we\s)?(?:set|configure|create|use) will set fixed flat long costs? priced")
# These may come and go between two wordings. Where both have one, it shows who does what to whom.
DEMAND_LINKS = frozenset(["has", "of", "for"])
AMOUNT_LINKS = DEMAND_LINKS | {"run", "last", "on", "in"}

_MEASURE = "timeout|last|limit|quota|period|window|interval|delay|budget|trial|fee|commission|size|cost|rate"
# With "#" for the amount, these give their subject one value. "Alerts fire at 80%" and "a 5 V rail" may be one of two.
_ONE_VALUE = (
    r"(?:\b(?:is|are|be|equals?|stays?|defaults? to)|=)(?: set to| fixed at| a flat| a fixed)? #",
    r"^(?:we )?(?:set|configure|create|run|sample|price) .+ (?:to|at|for|with) #",
    r"\b(?:runs?|ticks?|sampled|clocked|priced) at #",
    rf"\b(?:{_MEASURE}|batches) of #|\b(?:has|with) an? #\S* (?:\w+ )?(?:{_MEASURE})\b",
    r"\b(?:has|timeout|(?:last|cost|charge|hold|contain|keep|run|wait|take|need)s?) #|\buses? # \w+s\b",
    r"\b(?:every|for) #time|\bfor # \w+s$|\bdue (?:in |after )?#|# times\b|# \w+s per ",
    r"\b(?:locked|closed|archived|^lock .+) after #",
)
ONE_VALUE = pattern("|".join(_ONE_VALUE))
# What is possible, or on offer, at one amount may be so at another.
OFFER = _any_word(r"can may able allow\w* an?\svalid support\w* accept\w* offer\w* available options? versions?")
# After an amount, these make it part of the subject, a list, a range or a bound.
UNSETTLES = _any_word(r"is are be must should will has and or to plus limit minimum")

_TIME = "second|minute|hour|day|week|month|year"
_DENIED = r"\b(?:not|never|no) ((?:be )?\w+ (?:for )?)?"
_IS = r"\b(?:is|are|be|stays?)"
# Each rewrites several wordings of one thing as a single one. They apply in order.
SPELLINGS = (
    (r"\bcan(?:not|'t)\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"n't\b", " not"),
    (r"'s\b|(?<=s)'|(?<=\bdo)es\b", ""),
    (r"^((?:in|on|for|by) [^,]+), (.+)", r"\2 \1"),
    (r"\bdo not (?:have|need) to\b", "need not"),
    (r"\b(?:shall|ha(?:s|ve) to|needs? to)\b", "must"),
    (r"\brequires?\b", "needs"),
    (r"^\w+ needs (?:that )?(.+?) (?:to )?be\b", r"\1 must be"),
    (r"\b(?:have|gets?|includes?)\b|\b(?:take|charge|use)s?(?= an? \$?\d)", "has"),
)
AMOUNT_SPELLINGS = (
    (r" per ?cent\b", "%"),
    (rf"\b(?:once (?:an?|per|every)|every) ({_TIME})\b|\b({_TIME})ly(?=$|,| at )", r"every 1 \1\2"),
    (r"\b(?:daily|nightly)(?=$|,| at )", "every 1 day"),
    (r"(\bevery \S+ \w+),? at (?:midnight|noon|\d+:\d+)(?: utc)?", r"\1"),
    (rf"(\d (?:\w+s )?)an? ({_TIME})\b", r"\1per \2"),
    (rf"{_DENIED}(?:(?:more|longer|larger|greater|higher) than|exceeds?)\b", r"\1at most"),
    (rf"{_DENIED}(?:less|fewer|shorter|smaller|lower) than\b", r"\1at least"),
    (rf"\b(?:expires? (?:after|in)|(?:lasts?|lives?|runs?|{_IS} valid) for|lifetime|ttl|expiry)\b", "last"),
    (r"\btimes? out after\b", "timeout"),
    (rf"{_IS} (?:(?:kept|retained|stored) for|(?:deleted|purged) after)\b|\bretention(?: period)?\b", "keep"),
    (r"^(?:we )?(?:(?:keep|retain|store) (.+) for|(?:delete|purge) (.+) after)\b", r"\1\2 keep"),
    (rf"^(?:we )?(?:cap|limit) (.+) (?:at|to)(?= \$?\d)|{_IS} (?:capped at|limited to)\b", r"\1 has limit of"),
    (r"\bmax(?:imum)?\b(?! of)", "limit"),
)
DEMAND_SPELLINGS = (
    (r"^(?:we )?(?:turn|switch) on\b", "enable"),
    (r"^(?:we )?(?:(?:turn|switch) off|block|ban|forbid)\b", "disable"),
    (r"(?<=is |re )(?:turned|switched) (?=on\b|off\b)", ""),
    (rf"(?<!can )(?<!may ){_IS} (?:forbidden|prohibited|banned|blocked|disabled|off)\b|^disable\b", "can not"),
    (rf"{_IS} (not |never )?(?:allowed|permitted|enabled|on(?=$| by))(?: to)?\b|^(?:enable|allow)\b", r"can \1"),
    (rf"{_IS} (?:optional|not (?:required|mandatory))\b", "need not"),
    (rf"{_IS} (?:required|mandatory)\b", "must"),
    (r"(.+) (must|need not) for (.+)", r"\3 \2 has \1"),
    (r"\b(?:do not|never) needs?\b", "need not has"),
    (r"\bneeds?\b(?! not)", "must has"),
    (r"\buses?\b", "has"),
)
