"""English grammar, as far as the rules need it. No word here belongs to any one topic."""

import re
from functools import lru_cache

from workdoc_grammar.markdown.patterns import pattern


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    word = word.casefold().removesuffix("'s")
    if len(word) > 4 and word.endswith(("ies", "ied")):
        word = word[:-3] + "y"
    if len(word) > 3 and not word.endswith(("ss", "us")):
        word = word.removesuffix("s")
    for shortest, endings in ((3, ("ing", "ed")), (4, ("ion", "al", "ly", "or", "ery", "er")), (3, ("e",))):
        word = next((word[: -len(end)] for end in endings if word.endswith(end, shortest)), word)
    return word[:-1] if word[-1:] == word[-2:-1] else word


def _stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


def _any_of(*patterns: str) -> re.Pattern[str]:
    return pattern("|".join(patterns), re.I)


AUXILIARIES = _stems(
    "is are be been being was were will shall must should may might can could would do does has have had always "
    "still just also all automatically entirely exactly solely only stay remain get got"
)
PREPOSITIONS = _stems(
    "of to in on at by for from with as into onto via through per after before across against over under"
)
FUNCTION_WORDS = PREPOSITIONS | _stems(
    "a an the this that these those our we i us they them their it its you your any every each some both and or out "
    "up off there here behind alongside own one ever everyone everything when then who what altogether anywhere "
    "everywhere like "
    "while another other"
)

# Verbs that say little beyond "there is".
LIGHT_VERBS = _stems(
    "use using used go goes going went pick choose chose chosen settle standardise standardize adopt make made let "
    "allow permit require need support enable turn keep kept ship carry include contain add provide offer give given "
    "take leave want put"
)

# Words that say only "its amount is", and words that say only "it is made with".
MEASURES = _stems(
    "set limit cap maximum max minimum min ceiling floor default last long length size total most least pin run "
    "window interval duration period threshold count number amount value level top full"
)
MEANS = _stems(
    "build built write written run base implement power serve handle generate render draw drawn deliver send single "
    "sole plain set engine provider tool library framework platform system format protocol data code app source key "
    "table host"
)
CONVEYING = _stems("show send write give")

NEGATIONS = _any_of(
    r"\b(?:never|not|no|cannot|none|nobody|nothing|forbid\w*|prohibit\w*|banned|barred|disallow\w*|optional|without)\b",
    r"\b(?:disabl|skip|ignor|omit|exclud|strip)(?:e|es|s|p?ed|p?ing)?\b|\b(?:turn|switch)(?:ed)? off\b"
    r"|(?<!\bset)(?<!\blog) off\b(?= (?:across|for|in|on|every)|$)|\brefus(?:e|es) to\b|^block\b"
    r"|\b(?:filtered )?out of(?: scope)?\b",
    r"^(?:we(?:'re| are| will|'ll)? )?(?:drop|remov|cut|stop|delet)\w*",
)

# These undo or restrict a thing, so they can agree with a ban on it.
OPPOSING = _any_of(
    r"\b(?:redact|mask|block(?:s|ed)\b|reject|refus|hid[ed]|prevent|remov|drop|scrub|den[yi]|filter|avoid|replac)\w*",
    r"\b(?:only|by default)\b",
)

# A statement with one of these is an exception to another, or a revision of it.
EXCEPTIONS = _any_of(
    r"\b(?:except|unless|other than|apart from|aside from|outside|but|though|although|exempt\w*|exception"
    r"|overrid\w+)\b",
    r"\b(?:otherwise|supersed\w+|revis\w+|earlier|previous\w*|originally|no longer|anymore|fall(?:s|ing)? ?back)\b",
    r"\b(?:up|down) from\b",
)

# One with these holds for a time, on a condition, or beside something else.
QUALIFIERS = _any_of(
    r"\b(?:if|now|until(?! \d)|phase|stage (?:\d|one|two)|initially|later|eventually|onwards?|temporar\w+|today"
    r"|currently|also|as well)\b",
    r"\b(?:too|either|aim\w*|typical\w*|usually)\b|^(?:during|once|after|before|while|from|starting|at launch)\b",
)
WEIGHING = _any_of(
    r"\b(?:consider\w+|propos\w+|suggested|looked at|evaluat\w+|ruled out|we tried|triall?ed|w(?:as|ere) rejected"
    r"|alternatives?)\b|\?"
)
REASONS = _any_of(
    r",? (?:because|in case|since|so(?! far)|given that|in order to|instead of|rather than"
    r"|as (?:it|they|we|that))\b[^.;]*"
)
ASIDES = _any_of(
    REASONS.pattern,
    r", (?:as|to|which|not|no|and|but|with|once|an?|then|when|\w+ing|\w+ed|\w+ever|most\w*|one)\b.*| [—–-] .*"
    r"|\([^()]*\)"
    r"|^to [^,]*,| to (?:keep|avoid|save|spare)\b.*",
)
SETTINGS = _stems("production prod staging development dev local test ci preview sandbox")
