"""The operations on an existing fork: settle, reply, hold, reopen, supersede and add an option."""

import re
from dataclasses import dataclass
from typing import ClassVar

from workdoc_grammar.edits import forks, settling
from workdoc_grammar.edits.options import add_option
from workdoc_grammar.edits.questions import reply_to_question
from workdoc_grammar.errors import require
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.lookup import ThreadName, find_thread, names_fork
from workdoc_grammar.queries.statements import (
    Side,
    Statement,
    answer_statement,
    quoted_sides,
    resolution_statement,
    step_statement,
)
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.questions.question import Question
from workdoc_grammar.threads.supersession import is_superseded
from workdoc_lsp.passes.operations.operation import Applied, Effect, Operation, Requested, fork_words
from workdoc_lsp.passes.operations.rebasing import Rebase

_STEP = pattern(r"\W*step (\S+?)\W*", re.I)


@dataclass(frozen=True)
class _OnFork(Operation):
    fork: ThreadName
    is_strict: ClassVar[bool] = False
    verb: ClassVar[str]

    @property
    def intent(self) -> str:
        return f"{self.verb} {fork_words(self.fork)}"


@dataclass(frozen=True)
class Settle(_OnFork):
    verb = "settle"
    resolution: str
    choice: str | None = None
    supersedes: list[ThreadName] | None = None
    """For a contradiction's fork, an empty list says that all its sides stand."""

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        fork = _answered(plan, rebase, self.fork)
        settled = settling.settle_as_told(plan, fork, self.choice, self.resolution)
        if self.supersedes is not None:
            settled = _superseding(settled, rebase, self.supersedes, self.fork)
        return Applied(settled, Effect.SETTLED, fork.short_name)


@dataclass(frozen=True)
class Reply(_OnFork):
    verb = "reply in"
    text: str

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        if isinstance(thread := find_thread(rebase.snapshot, self.fork), Question):
            return reply_in_question(plan, rebase, thread, self.text)
        fork = _answered(plan, rebase, self.fork)
        return Applied(forks.reply(plan, fork, self.text), Effect.REPLIED, fork.short_name)


@dataclass(frozen=True)
class Hold(_OnFork):
    verb = "hold"
    text: str

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        fork = _answered(plan, rebase, self.fork)
        return Applied(forks.hold(plan, fork, self.text), Effect.HELD, fork.short_name)


@dataclass(frozen=True)
class Reopen(_OnFork):
    verb = "reopen"
    text: str = ""

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        fork = rebase.fork(plan, self.fork)
        return Applied(forks.reopen(plan, fork, self.text), Effect.REOPENED, fork.short_name)


@dataclass(frozen=True)
class Supersede(_OnFork):
    """Marks what is overruled by a contradiction's fork that the person settled without a pass."""

    verb = "mark what is overruled by"
    supersedes: list[ThreadName]

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        fork = rebase.fork(plan, self.fork)
        require(fork.state == "settled", f"{fork.name} is not settled")
        return Applied(_superseding(plan, rebase, self.supersedes, self.fork), Effect.SUPERSEDED, fork.short_name)


@dataclass(frozen=True)
class AddOption(Requested):
    fork: ThreadName
    text: str
    recommend: bool = False

    @property
    def intent(self) -> str:
        return f"add an option to {fork_words(self.fork)}"

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        fork = rebase.fork(plan, self.fork)
        return Applied(add_option(plan, fork, self.text, recommend=self.recommend), Effect.OFFERED, fork.name)


def reply_in_question(plan: Plan, rebase: Rebase, original: Question, text: str) -> Applied:
    after = reply_to_question(plan, rebase.question(plan, original), text)
    return Applied(after, Effect.RESPONDED, original.name)


def _answered(plan: Plan, rebase: Rebase, name: ThreadName) -> Fork:
    fork = rebase.fork(plan, name)
    require(fork.state != "settled", f"{fork.name} is settled already")
    require(fork.answer.kind != "empty", f"the Input of {fork.name} is empty, and only the human can fill it")
    return fork


def _superseding(plan: Plan, rebase: Rebase, losers: list[ThreadName], winner: ThreadName) -> Plan:
    if not losers:
        return settling.let_all_stand(plan, rebase.fork(plan, winner))
    for name in losers:
        if earlier := [side for side in quoted_sides(rebase.fork(plan, winner)) if _is_earlier(side, str(name))]:
            plan = settling.overrule(plan, rebase.fork(plan, winner), earlier)
        elif (loser := _loser(plan, rebase, name)) and not is_superseded(plan.line(loser.end - 1)):
            plan = settling.supersede(plan, loser, by=rebase.fork(plan, winner))
    return plan


def _is_earlier(side: Side, name: str) -> bool:
    """Whether `name` is a quote of that decision of an earlier plan, or that plan's path."""
    quote, given = (f" {comparable(each)} " for each in (side.quote, name))
    is_quote = not name.isdecimal() and bool(given.strip()) and (quote in given or given in quote)
    return side.earlier_plan is not None and (is_quote or name.startswith(side.earlier_plan))


def _loser(plan: Plan, rebase: Rebase, name: ThreadName) -> Statement | None:
    """The statement to supersede. Names are tried before quotes, since a name as a quote would match any mention."""
    if names_fork(rebase.snapshot, name):
        fork = rebase.fork(plan, name)
    elif step := _STEP.fullmatch(str(name)):
        return step_statement(rebase.step(plan, step[1]))
    else:
        quoted = rebase.quoted(plan, str(name))
        require(quoted.kind != "note", "that is the human's note, which stays as it is")
        if not quoted.fork or quoted.kind == "resolution":
            return quoted
        fork = quoted.fork
    if fork.superseded == "fork":
        return None
    statement = resolution_statement(plan, fork) or answer_statement(plan, fork)
    require(statement, f"{fork.name} has decided nothing that could be superseded")
    return statement
