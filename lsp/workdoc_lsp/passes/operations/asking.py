"""The operations that open a fork."""

from dataclasses import dataclass, field
from itertools import zip_longest

from workdoc_grammar.edits.comments import add_remark
from workdoc_grammar.edits.new_forks import Draft, add_fork
from workdoc_grammar.edits.settling import stands
from workdoc_grammar.errors import require
from workdoc_grammar.markdown.inline import comparable, plain
from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.clashes import overrules
from workdoc_grammar.queries.lookup import ThreadName
from workdoc_grammar.queries.statements import Side, quoted_sides
from workdoc_grammar.threads.options import without_name
from workdoc_lsp.passes.operations.operation import Applied, Effect, Operation
from workdoc_lsp.passes.operations.rebasing import Rebase

MAX_NEW_FORKS = 10


class NoRoomError(Exception):
    """The pass has reached its limit of new forks. The question is not refused, but kept for a later pass."""

    def __init__(self, question: str) -> None:
        self.question = question


@dataclass(frozen=True)
class Advice:
    """The recommended option of a new fork."""

    choice: str | None = None
    reason: str = ""


@dataclass(frozen=True)
class Ask(Operation):
    """Opens a fork."""

    is_strict = False
    purposes = ("review", "pass")
    title: str
    description: str = ""
    options: list[str] = field(default_factory=list)
    recommendation: Advice | None = None

    @property
    def intent(self) -> str:
        return f"ask “{shorten(self.title, 40)}”"

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        sides, title = self._sides(plan, rebase), comparable(plain(self.title))
        for fork in plan.forks:
            is_repeat = _same_sides(sides, quoted_sides(fork)) if sides else comparable(fork.title) == title
            require(not is_repeat, f"{fork.name} asks that already")
        advice = self.recommendation or Advice()
        options = [without_name(text, chr(ord("A") + index)) for index, text in enumerate(self._options(sides))]
        recommended = advice.choice.strip(" .").upper() if advice.choice else None
        after = add_fork(plan, Draft(self.title, self.description, options, recommended, advice.reason, sides))
        # Checked last, so that only a fork which could have been opened is kept for later.
        if len(plan.forks) - len(rebase.start.forks) >= MAX_NEW_FORKS:
            raise NoRoomError(_in_brief(after.forks[-1].title, sides))
        return Applied(after, Effect.OPENED, after.forks[-1].short_name)

    def _sides(self, plan: Plan, rebase: Rebase) -> list[Side]:
        return []

    def _options(self, sides: list[Side]) -> list[str]:
        return self.options


@dataclass(frozen=True)
class Contradiction(Ask):
    """Opens a fork about statements that cannot all hold."""

    quotes: list[str] = field(default_factory=list)
    forks: list[ThreadName | None] = field(default_factory=list)
    """Where each quote is from: a fork, for words that stand in more than one place, or an earlier plan's path."""
    gives_up: list[str | None] = field(default_factory=list)
    """For each option, the quote that it overrules, so that choosing it marks the loser with no model."""

    def _options(self, sides: list[Side]) -> list[str]:
        if not self.options and any(side.earlier_plan for side in sides):
            return [*(stands(side, sides) for side in sides), "Both stand."]
        options = []
        for text, quote in zip_longest(self.options, self.gives_up[: len(self.options)]):
            lost = [side for side in sides if quote and comparable(side.quote) == comparable(quote)]
            require(lost or not quote, "each of `gives_up` must be one of `quotes`, or null")
            options.append(f"{text} {overrules(lost[0], sides)}" if lost else text)
        return options

    def _sides(self, plan: Plan, rebase: Rebase) -> list[Side]:
        require(len(self.quotes) >= 2, "a contradiction needs a quote from each side")
        sources = zip_longest(self.quotes, self.forks[: len(self.quotes)])
        sides = [rebase.side(plan, quote, within) for quote, within in sources]
        require(len(set(sides)) == len(sides), "its quotes are the same")
        require(not all(side.earlier_plan for side in sides), "one of its quotes must be from this plan")
        return sides


def _in_brief(title: str, sides: list[Side]) -> str:
    """A summary of a question, with enough for a later pass to ask it again."""
    quotes = " against ".join(f"{side.label}: “{shorten(plain(side.quote), 100)}”" for side in sides)
    return f"“{shorten(title, 200)}”" + (f" ({quotes})" if quotes else "")


def list_unopened(plan: Plan, questions: list[str]) -> Plan:
    """Lists the questions in a comment in the last fork.

    It holds the gate, and starts no pass until the person replies.
    """
    waiting = " ".join(
        comparable(said.text) for comment in plan.comments if comment.state != "settled" for said in comment.said
    )
    unlisted = [question for question in questions if f" {comparable(question)} " not in waiting]
    if not unlisted:
        return plan
    text = (
        f"Not yet asked, since a pass opens at most {MAX_NEW_FORKS} forks: {'; '.join(unlisted)}. "
        "Reply here to have them opened, or close this thread to drop them."
    )
    return add_remark(plan, plan.line_of(plan.forks[-1]), text)[0]


def _same_sides(new: list[Side], old: list[Side]) -> bool:
    def overlap(one: Side, other: Side) -> bool:
        first, second = comparable(one.quote), comparable(other.quote)
        return one.place == other.place and (first in second or second in first)

    return all(any(overlap(side, other) for other in old) for side in new)
