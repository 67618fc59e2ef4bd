"""Parses a number with its unit and its bound into the range of values that it allows."""

import re
from math import inf

from workdoc_grammar.markdown.patterns import pattern

_DAY = 86_400
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: count for count, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
_NUMBERS |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}

# The dimension, the least size and the greatest: a month, or a megabyte, has more than one.
_UNITS: dict[str, tuple[str, float, float]] = {
    "ms|milliseconds?": ("time", 0.001, 0.001),
    "s|secs?|seconds?": ("time", 1, 1),
    "mins?|minutes?": ("time", 60, 60),
    "h|hrs?|hours?": ("time", 3600, 3600),
    "days?": ("time", _DAY, _DAY),
    "weeks?": ("time", 7 * _DAY, 7 * _DAY),
    "months?": ("time", 28 * _DAY, 31 * _DAY),
    "years?": ("time", 360 * _DAY, 366 * _DAY),
    "bytes?": ("size", 1, 1),
    **{f"{prefix}i?b": ("size", 1000**power, 1024**power) for power, prefix in enumerate("kmgt", 1)},
}
_UNIT = "|".join(_UNITS)

QUANTITY = pattern(
    rf"""(?<!\S)
    (?: (?P<firm> at\ most | at\ least | up\ to | a\ m(?:ax|in)imum\ of | exactly | within ) \s
      | (?: (?:less|fewer|more)\ than | under | over | below | above ) \s )?
    (?P<currency> [$€£] )?
    (?P<number> \d{{1,12}} (?:,\d{{3}}){{0,4}} (?:\.\d{{1,9}})? | (?:{"|".join(_NUMBERS)}) \b
              | an? (?=\ (?:{_UNIT})\b) )
    (?: [ -]? (?P<unit> {_UNIT} | % ) )?
    (?= ,? (?:\s|$) )  # Not 1.2.3, 14:00, 3-5, 10+ or 2fa.
    """,
    re.X,
)


def read_quantity(match: re.Match[str]) -> tuple[str, float, float]:
    """The dimension and the range. What is counted, as in "5 seats", has none and stays among the subject's words."""
    units = (unit for names, unit in _UNITS.items() if re.fullmatch(names, match["unit"] or ""))
    dimension, least, greatest = next(units, (match["currency"] or match["unit"] or "", 1, 1))
    text = "1" if match["number"] in ("a", "an") else match["number"]
    number = _NUMBERS[text] if text in _NUMBERS else float(text.replace(",", ""))
    is_ceiling = match[0].startswith(("at most", "up to", "a max", "within", "less", "fewer", "under", "below"))
    is_floor = match[0].startswith(("at least", "a minimum", "more", "over", "above"))
    # Rounded, so that 1.1 hours is 66 minutes.
    return dimension, -inf if is_ceiling else round(number * least, 9), inf if is_floor else round(number * greatest, 9)
