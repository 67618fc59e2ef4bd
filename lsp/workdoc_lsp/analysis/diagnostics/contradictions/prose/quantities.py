"""A number with its unit and its bound, as the range of values that it allows."""

import re
from math import inf
from typing import NamedTuple

from workdoc_grammar.markdown.patterns import pattern

_DAY = 86_400
_SMALL_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


class Quantity(NamedTuple):
    dimension: str
    """Empty where no unit is converted. What is counted then stays among the statement's words."""
    low: float
    high: float


# A month, or a megabyte, has more than one size.
_UNITS = {
    "ms|milliseconds?": Quantity("time", 0.001, 0.001),
    "s|secs?|seconds?": Quantity("time", 1, 1),
    "mins?|minutes?": Quantity("time", 60, 60),
    "h|hrs?|hours?": Quantity("time", 3600, 3600),
    "days?": Quantity("time", _DAY, _DAY),
    "weeks?": Quantity("time", 7 * _DAY, 7 * _DAY),
    "months?": Quantity("time", 28 * _DAY, 31 * _DAY),
    "years?": Quantity("time", 360 * _DAY, 366 * _DAY),
    "bytes?": Quantity("size", 1, 1),
    "ki?b": Quantity("size", 1e3, 2**10),
    "mi?b": Quantity("size", 1e6, 2**20),
    "gi?b": Quantity("size", 1e9, 2**30),
    "ti?b": Quantity("size", 1e12, 2**40),
}
_UNIT = "|".join(_UNITS)

QUANTITY = pattern(
    rf"""(?<!\S)
    (?: (?P<at_most> at\ most | up\ to | no\ more\ than | (?:less|fewer)\ than | under | a\ maximum\ of ) \s
      | (?P<at_least> at\ least | no\ (?:less|fewer)\ than | more\ than | over | a\ minimum\ of ) \s
      | exactly \s )?
    (?P<currency> [$€£] )?
    (?P<number> \d{{1,12}} (?:,\d{{3}}){{0,4}} (?:\.\d{{1,9}})? | (?:{"|".join(_SMALL_NUMBERS)}) \b
              | an? (?=\ (?:{_UNIT})\b) )
    (?: \ ? (?P<unit> {_UNIT} ) )?
    (?= %? ,? (?:\s|$) )  # Not 1.2.3, 14:00, 3-5, 10+ or 2fa.
    """,
    re.X,
)


def read_quantity(match: re.Match[str]) -> Quantity:
    unit = Quantity(match["currency"] or "", 1, 1)
    for names, size in _UNITS.items():
        if re.fullmatch(names, match["unit"] or ""):
            unit = size
    number = _number(match["number"])
    # Rounded, so that 1.1 hours is 66 minutes.
    low, high = round(number * unit.low, 9), round(number * unit.high, 9)
    return Quantity(unit.dimension, -inf if match["at_most"] else low, inf if match["at_least"] else high)


def _number(text: str) -> float:
    if text in _SMALL_NUMBERS:
        return _SMALL_NUMBERS.index(text)
    return 1 if text in ("a", "an") else float(text.replace(",", ""))
