"""The operations that open a fork."""

from dataclasses import dataclass, field
from itertools import zip_longest

from workdoc_grammar.edits.new_forks import Draft, add_fork
from workdoc_grammar.errors import require
from workdoc_grammar.markdown.inline import comparable, plain
from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.clashes import overrules
from workdoc_grammar.queries.lookup import ThreadName
from workdoc_grammar.queries.statements import Side, quoted_sides
from workdoc_grammar.threads.options import without_name
from workdoc_lsp.agent.operations.operation import Applied, Effect, Operation
from workdoc_lsp.agent.operations.rebasing import Rebase

MAX_NEW_FORKS = 10


@dataclass(frozen=True)
class Advice:
    choice: str | None = None
    reason: str = ""


@dataclass(frozen=True)
class Ask(Operation):
    is_strict = False
    is_for_review = True
    title: str
    description: str = ""
    options: list[str] = field(default_factory=list)
    recommendation: Advice | None = None

    @property
    def intent(self) -> str:
        return f"ask “{shorten(self.title, 40)}”"

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        opened = len(plan.forks) - len(rebase.start.forks)
        require(opened < MAX_NEW_FORKS, f"a pass opens at most {MAX_NEW_FORKS} forks")
        sides, title = self._sides(plan, rebase), comparable(plain(self.title))
        for fork in plan.forks:
            is_repeat = _same_sides(sides, quoted_sides(fork)) if sides else comparable(fork.title) == title
            require(not is_repeat, f"{fork.name} asks that already")
        advice = self.recommendation or Advice()
        options = [without_name(text, chr(ord("A") + index)) for index, text in enumerate(self._options(sides))]
        recommended = advice.choice.strip(" .").upper() if advice.choice else None
        after = add_fork(plan, Draft(self.title, self.description, options, recommended, advice.reason, sides))
        return Applied(after, Effect.OPENED, after.forks[-1].short_name)

    def _sides(self, plan: Plan, rebase: Rebase) -> list[Side]:
        return []

    def _options(self, sides: list[Side]) -> list[str]:
        return self.options


@dataclass(frozen=True)
class Contradiction(Ask):
    quotes: list[str] = field(default_factory=list)
    forks: list[ThreadName | None] = field(default_factory=list)
    """Where each quote is from, for words that stand in more than one place."""
    gives_up: list[str | None] = field(default_factory=list)
    """For each option, the quote that it overrules, so that choosing it marks the loser with no model."""

    def _options(self, sides: list[Side]) -> list[str]:
        options = []
        for text, quote in zip_longest(self.options, self.gives_up[: len(self.options)]):
            lost = [side for side in sides if quote and comparable(side.quote) == comparable(quote)]
            require(lost or not quote, "each of `gives_up` must be one of `quotes`, or null")
            options.append(f"{text} {overrules(lost[0], sides)}" if lost else text)
        return options

    def _sides(self, plan: Plan, rebase: Rebase) -> list[Side]:
        require(len(self.quotes) >= 2, "a contradiction needs a quote from each side")
        sources = zip_longest(self.quotes, self.forks[: len(self.quotes)])
        sides = [Side(rebase.quoted(plan, quote, within).label, quote) for quote, within in sources]
        require(len(set(sides)) == len(sides), "its quotes are the same")
        return sides


def _same_sides(new: list[Side], old: list[Side]) -> bool:
    def overlap(one: Side, other: Side) -> bool:
        first, second = comparable(one.quote), comparable(other.quote)
        return one.place == other.place and (first in second or second in first)

    return all(any(overlap(side, other) for other in old) for side in new)
