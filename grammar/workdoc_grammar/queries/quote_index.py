"""Finds the contradiction forks that quote a statement, without trying every quote on every statement."""

from collections import Counter
from collections.abc import Iterable

from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.queries.statements import Statement, quoted_sides, side_of
from workdoc_grammar.threads.forks.fork import Fork


class QuoteIndex:
    """An index of the quotes in contradiction forks, which matches as `Side.is_of` does.

    A quote may start or end inside a word, so it is indexed by its rarest inner word.
    """

    def __init__(self, forks: Iterable[Fork]) -> None:
        quotes = [(side.place, comparable(side.quote), fork) for fork in forks for side in quoted_sides(fork)]
        counts = Counter(word for _, quote, _ in quotes for word in quote.split())
        self._filed: dict[tuple[str, str], dict[str, set[Fork]]] = {}
        for place, quote, fork in quotes:
            word = min(quote.split()[1:-1], key=counts.__getitem__, default="")
            self._filed.setdefault((place, word), {}).setdefault(quote, set()).add(fork)

    def forks_quoting(self, statement: Statement) -> set[Fork]:
        if not self._filed:
            return set()
        place, text = side_of(statement).place, comparable(statement.text)
        buckets = (self._filed.get((place, word), {}) for word in {"", *text.split()})
        return {fork for bucket in buckets for quote, forks in bucket.items() if quote in text for fork in forks}
