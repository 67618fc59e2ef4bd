"""The operations on a fork that exists."""

import re
from dataclasses import dataclass, field

from workdoc_grammar.edits import forks, settling
from workdoc_grammar.edits.steps import find_step
from workdoc_grammar.errors import require
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.lookup import ThreadName, names_fork
from workdoc_grammar.queries.statements import Statement, answer_statement, resolution_statement, step_statement
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.supersession import is_superseded
from workdoc_lsp.agent.operations.operation import Applied, Effect, Rebase

_STEP = pattern(r"\W*step (\S+?)\W*", re.I)


@dataclass(frozen=True)
class Settle:
    fork: ThreadName
    resolution: str
    choice: str | None = None
    supersedes: list[ThreadName] = field(default_factory=list)

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        fork = _answered(plan, rebase, self.fork)
        settled = settling.settle_as_told(plan, fork, self.choice, self.resolution)
        return Applied(_superseding(settled, rebase, self.supersedes, self.fork), Effect.SETTLED, fork.short_name)


@dataclass(frozen=True)
class Reply:
    fork: ThreadName
    text: str

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        fork = _answered(plan, rebase, self.fork)
        return Applied(forks.reply(plan, fork, self.text), Effect.REPLIED, fork.short_name)


@dataclass(frozen=True)
class Hold:
    fork: ThreadName
    text: str

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        fork = _answered(plan, rebase, self.fork)
        return Applied(forks.hold(plan, fork, self.text), Effect.HELD, fork.short_name)


@dataclass(frozen=True)
class Reopen:
    fork: ThreadName
    text: str = ""

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        fork = rebase.fork(plan, self.fork)
        return Applied(forks.reopen(plan, fork, self.text), Effect.REOPENED, fork.short_name)


@dataclass(frozen=True)
class Supersede:
    """For a contradiction's fork that the human settled without a pass."""

    fork: ThreadName
    supersedes: list[ThreadName]

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        fork = rebase.fork(plan, self.fork)
        require(fork.state == "settled", f"{fork.name} is not settled")
        return Applied(_superseding(plan, rebase, self.supersedes, self.fork), Effect.SUPERSEDED, fork.short_name)


def _answered(plan: Plan, rebase: Rebase, name: ThreadName) -> Fork:
    fork = rebase.fork(plan, name)
    require(fork.state != "settled", f"{fork.name} is settled already")
    require(fork.answer.kind != "empty", f"the Input of {fork.name} is empty, and only the human can fill it")
    return fork


def _superseding(plan: Plan, rebase: Rebase, losers: list[ThreadName], winner: ThreadName) -> Plan:
    for name in losers:
        loser = _loser(plan, rebase, name)
        if loser and not is_superseded(plan.line(loser.end - 1)):
            plan = settling.supersede(plan, loser, by=rebase.fork(plan, winner))
    return plan


def _loser(plan: Plan, rebase: Rebase, name: ThreadName) -> Statement | None:
    """A name is never taken for a quotation, which would find whatever mentions it."""
    if names_fork(rebase.snapshot, name):
        fork = rebase.fork(plan, name)
    elif step := _STEP.fullmatch(str(name)):
        return step_statement(find_step(plan, step[1]))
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
