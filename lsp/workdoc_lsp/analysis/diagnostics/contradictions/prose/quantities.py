"""Numbers with their units and bounds, as ranges that can be compared."""

import re
from math import inf
from typing import NamedTuple

from workdoc_grammar.markdown.patterns import pattern


def _counting(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + index * step for index, word in enumerate(words.split())}


_NUMBERS = {
    **_counting("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen", 0),
    **_counting("sixteen seventeen eighteen nineteen", 16),
    **_counting("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
}
_ORDINALS = _counting("second third fourth fifth sixth seventh eighth ninth tenth", 2)
_MONTHS = _counting("jan feb mar apr may jun jul aug sep oct nov dec", 1)
_FRACTIONS = {"half": 0.5, "a qu": 0.25, "twic": 2}
_SCALES = {"hundred": 100, "thousand": 1e3, "k": 1e3, "million": 1e6}
_TRIES = "times|attempts?|try|tries|retry|retries"
_DAY = 86_400

# A month, or a megabyte, has more than one size. Each unit gives its smallest and largest.
_UNITS: list[tuple[str, str, float, float]] = [
    ("ms|milliseconds?", "time", 0.001, 0.001),
    ("s|secs?|seconds?", "time", 1, 1),
    ("mins?|minutes?", "time", 60, 60),
    ("h|hrs?|hours?", "time", 3600, 3600),
    ("days?", "time", _DAY, _DAY),
    ("weeks?", "time", 7 * _DAY, 7 * _DAY),
    ("fortnights?", "time", 14 * _DAY, 14 * _DAY),
    ("months?", "time", 28 * _DAY, 31 * _DAY),
    (r"quarters?(?!\ of)", "time", 89 * _DAY, 92 * _DAY),
    ("years?", "time", 360 * _DAY, 366 * _DAY),
    ("bytes?", "size", 1, 1),
    ("ki?b|ki|kilobytes?", "size", 1e3, 2**10),
    ("mi?b|mi|megabytes?", "size", 1e6, 2**20),
    ("gi?b|gi|gigabytes?", "size", 1e9, 2**30),
    ("ti?b|ti|terabytes?", "size", 1e12, 2**40),
    ("m|met(?:re|er)s?", "distance", 1, 1),
    ("km|kilomet(?:re|er)s?", "distance", 1e3, 1e3),
    ("kbps", "bit rate", 1e3, 1e3),
    ("mbps", "bit rate", 1e6, 1e6),
    ("%|percent", "%", 1, 1),
    ("px|pixels?", "px", 1, 1),
    ("p", "lines", 1, 1),
    (_TRIES, "tries", 1, 1),
    ("dollars?|usd", "$", 1, 1),
    ("euros?|eur", "€", 1, 1),
]

_UNIT = "|".join(names for names, *_ in _UNITS)
_WORD = "|".join(sorted(_NUMBERS, key=len, reverse=True))
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]*"
QUANTITY = pattern(
    rf"""(?<![\w.:/\#-]) (?:
        (?P<clock> \d\d? (?: :\d\d (?:\ ?[ap]m)? | \ ?[ap]m ) ) \b
      | (?P<ratio> \d\d?:\d ) \b
      | (?P<day> \d{{4}}-\d\d-\d\d )
      | (?P<date> (?: \d\d?(?:st|nd|rd|th)?\ {_MONTH} | {_MONTH}\ \d\d?(?:st|nd|rd|th)? ) ,?\ \d{{4}} )
      | (?: (?: (?P<at_most> at\ most | up\ to | (?:less|fewer|shorter|smaller)\ than | under | within | below
                           | (?:not|never)\ exceed | as\ (?:large|long|far|many|much|high)\ as )
              | (?P<at_least> at\ least | no\ (?:less|fewer|shorter)\ than | as\ (?:short|few|small|little|low)\ as )
              | (?P<vague> about | around | roughly | approximately | (?:more|longer|larger|older|greater)\ than
                         | over | above | past | beyond | first | next | between | another )
              | (?P<every> (?:once\ )? (?:every|each) )
            ) \ | (?P<tilde> ~ ) )?
        (?: (?P<currency> [$€£] )? (?P<digits> \d{{1,12}} (?:,\d{{3}}){{0,4}} (?:\.\d{{1,9}})? )
          | (?:an?\ )? (?P<word> (?:{_WORD}) (?:[ -](?:{_WORD}))? ) \b
          | (?P<ordinal> {"|".join(_ORDINALS)} ) \b
          | (?P<article> half\ an? | a\ quarter\ of\ an? | an?\ (?:full|whole|single) | an?
                       | the ) (?=\ )
          | (?P<times> once|twice ) \b (?! \ (?:the|it|they|we|an?)\b )
        )
        (?: \ ? (?P<scale> {"|".join(_SCALES)} ) \b (?: \ and\ (?P<odd> {_WORD} ) \b )? )?
        (?: (?P<kind> (?: \ (?!(?:of|in|per|an?|to|at|for|and|or|every|each)\b) [a-z]+ ){{1,2}} (?=\ ) )??
            [ -]? (?P<unit> {_UNIT} ) )?
        (?! [\w%] | [.:/-]\d )
        (?P<half> \ and\ a\ half )?
        (?: \ or\ (?: (?P<or_more> more|newer|later|higher|longer|better ) | (?P<or_less> less|fewer|older ) ) )?
        (?: (?P<counted> \ \w+ )? \ (?:per|an?|each|every)
            \ (?P<period> second|minute|hour|day|week|month|quarter|year ) \b )?
    )""",
    re.I | re.X,
)


class Quantity(NamedTuple):
    dimension: str
    """Empty for a bare number or a count of things."""
    low: float
    high: float
    bound: str = ""
    """`at_most`, `at_least` or `vague`; empty for an exact value."""

    def excludes(self, other: "Quantity") -> bool:
        """Two different caps for one thing clash too, though the lower satisfies both."""
        if "vague" in (self.bound, other.bound):
            return False
        one, two = (self, other) if self.bound == other.bound else (self.widened, other.widened)
        return round(one.high, 6) < round(two.low, 6) or round(two.high, 6) < round(one.low, 6)

    @property
    def widened(self) -> "Quantity":
        low = 0 if self.bound == "at_most" else self.low
        return self._replace(low=low, high=inf if self.bound == "at_least" else self.high)


def is_amount(match: re.Match[str]) -> bool:
    """Not "a job", "version one", "the third worker" or "two-factor"."""
    unit, follows_directly = match["unit"], not match["kind"]
    if match["ordinal"]:
        return bool(unit) and _unit(unit)[0] == "tries"
    if match["article"] or (match["word"] or "").casefold() == "one":
        return bool(match["scale"] or (unit and follows_directly and (match["article"] or "").casefold() != "the"))
    return not (match["word"] and not unit and match.string[match.end() : match.end() + 1] == "-")


def read_quantity(match: re.Match[str], default_bound: str) -> Quantity:
    if match["clock"] or match["day"] or match["date"]:
        moment = _moment(match)
        return Quantity("clock" if match["clock"] else "day", moment, moment)
    if match["ratio"]:
        width, height = map(int, match["ratio"].split(":"))
        return Quantity("ratio", width / max(height, 1), width / max(height, 1))
    value = _number(match) * _SCALES.get((match["scale"] or "").casefold(), 1)
    value += 0.5 * bool(match["half"]) + _NUMBERS.get((match["odd"] or "").casefold(), 0)
    unit = match["unit"] or (match["times"] and "times")
    dimension, low, high = _unit(unit) if unit else (match["currency"] or "", 1, 1)
    if match["period"] or match["every"]:
        dimension += f" per {_unit(match['period'])[1:]}" if match["period"] else " apart"
    bounds = {"at_most": ("at_most", "or_less"), "at_least": ("at_least", "or_more"), "vague": ("vague", "tilde")}
    bound = next((name for name, groups in bounds.items() if any(match.group(*groups))), default_bound)
    return Quantity(dimension, value * low, value * high, bound)


def _unit(name: str) -> tuple[str, float, float]:
    return next((dimension, low, high) for names, dimension, low, high in _UNITS if re.fullmatch(names, name, re.I))


def _number(match: re.Match[str]) -> float:
    if match["digits"]:
        return float(match["digits"].replace(",", ""))
    if words := match["word"] or match["ordinal"]:
        return sum((_NUMBERS | _ORDINALS).get(word, 0) for word in re.split(r"[ -]", words.casefold()))
    return _FRACTIONS.get((match["article"] or match["times"])[:4].casefold(), 1)


def _moment(match: re.Match[str]) -> int:
    """Minutes past midnight, or a date as its eight digits."""
    text = match[0].casefold()
    numbers = [int(digits) for digits in re.findall(r"\d+", text)]
    if match["clock"]:
        hour = numbers[0] % 12 + 12 * ("p" in text) if "m" in text else numbers[0]
        return hour * 60 + sum(numbers[1:])
    month = next((number for name, number in _MONTHS.items() if name in text), 0)
    year, month, day = numbers if match["day"] else (numbers[1], month, numbers[0])
    return year * 10_000 + month * 100 + day
