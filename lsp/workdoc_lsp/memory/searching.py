"""Finds decisions by their words."""

import math
import re
from collections import Counter

from workdoc_lsp.store.index import Index

_PLAIN_WORDS = frozenset(
    """a about after all an and any are as at be before but by can decide decided did do does each for from has have how
    if in into is it its must no not of on only or our shall should so than that the their then there this to too use
    used uses was we were what when where which who why will with would you""".split()  # noqa: SIM905
)
_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_MOST_WORDS = 60
_AROUND = 0.4
"""What a word counts for in the plan's title or in an option that was turned down."""


def words_in(text: str) -> list[str]:
    return list(dict.fromkeys(word for word in re.findall(r"[^\W_]+", text.lower()) if word not in _PLAIN_WORDS))


def search(index: Index, words: list[str], at_least: int) -> Counter[int]:
    """A score for the id of each decision that has so many of the words. A rare word counts for more."""
    (total,) = index.execute("SELECT count(*) FROM decisions").fetchone()
    scores, counts = Counter[int](), Counter[int]()
    for word in words[:_MOST_WORDS]:
        own, around = (_having(index, column, word) for column in ("own", "around"))
        for row in own | around:
            counts[row] += 1
            scores[row] += round(100 * math.log(1 + total / len(own | around)) * (1 if row in own else _AROUND))
    return Counter({row: score for row, score in scores.items() if counts[row] >= at_least})


def _having(index: Index, column: str, word: str) -> set[int]:
    """SQLite matches a word's other forms too, but cannot tell where one ends in a script that has no spaces."""
    if _UNSPACED.search(word):
        return {row for (row,) in index.execute(f"SELECT rowid FROM words WHERE instr({column}, ?)", (word,))}
    return {row for (row,) in index.execute(f"SELECT rowid FROM words WHERE {column} MATCH ?", (f'"{word}"',))}
