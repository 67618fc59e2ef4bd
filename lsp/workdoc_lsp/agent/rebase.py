"""Checks operations against the snapshot that they were made for, and applies them to the text as it is now."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from workdoc_grammar.edits import forks, settling
from workdoc_grammar.edits.guard import RefusedError, require
from workdoc_grammar.edits.new_forks import Draft, add_fork
from workdoc_grammar.edits.notes import add_note
from workdoc_grammar.fork import Fork
from workdoc_grammar.inline import comparable, plain
from workdoc_grammar.options import Option, leading_name, option_named, without_name
from workdoc_grammar.plan import Plan
from workdoc_grammar.statements import Side, Statement, answer_statement, quoted_sides, resolution_statement
from workdoc_grammar.text import shorten
from workdoc_lsp.agent import operations as ops
from workdoc_lsp.agent.quotes import NOTE, find_quote
from workdoc_lsp.agent.step_operations import add_step, edit_step

MAX_NEW_FORKS = 10


@dataclass
class Outcome:
    plan: Plan
    done: dict[str, list[str]] = field(default_factory=dict)
    """The forks that each kind of change touched, by its verb."""
    refusals: list[str] = field(default_factory=list)
    overtaken: list[Fork] = field(default_factory=list)
    """The snapshot's forks that the human changed meanwhile. They wait for the next pass."""


class _OvertakenError(Exception):
    def __init__(self, fork: Fork) -> None:
        self.fork = fork


def find_fork(plan: Plan, name: ops.ForkName) -> Fork:
    """The one fork with that number or `ref`."""
    found = [fork for fork in plan.forks if fork.ref == name] if isinstance(name, str) else []
    digits = str(name).casefold().removeprefix("fork").strip(" #")
    if not found and digits.isdecimal() and len(digits) < 8:
        found = plan.forks_by_number.get(int(digits), [])
        require(found, f"there is no fork {digits}")
    require(found, f"no fork has the ref {shorten(str(name), 20)}; a ref goes stale when its fork changes")
    require(len(found) == 1, f"{len(found)} forks answer to {name}; give each its own number")
    return found[0]


def apply_operations(
    snapshot: Plan,
    current: Plan,
    operations: Sequence[object],
    off_limits: Collection[Fork] = (),
    *,
    is_draft: bool = False,
) -> Outcome:
    """Each operation applies whole or not at all, and a refusal does not stop the others."""
    rebase = _Rebase(snapshot, current, off_limits, is_draft)
    for position, raw in enumerate(operations, 1):
        before = rebase.plan
        try:
            verb, subject = rebase.apply(ops.read_operation(raw))
        except RefusedError as refusal:
            rebase.plan = before
            kind = f" ({shorten(str(raw['op']), 20)})" if isinstance(raw, dict) and "op" in raw else ""
            rebase.outcome.refusals.append(f"Operation {position}{kind} was refused: {refusal}.")
        except _OvertakenError as overtaken:
            rebase.plan = before
            if overtaken.fork not in rebase.outcome.overtaken:
                rebase.outcome.overtaken.append(overtaken.fork)
        else:
            if rebase.plan is not before and (verb == "Settled" or subject not in rebase.outcome.done.get(verb, [])):
                rebase.outcome.done.setdefault(verb, []).append(subject)
    rebase.outcome.plan = rebase.plan
    return rebase.outcome


class _Rebase:
    def __init__(self, snapshot: Plan, current: Plan, off_limits: Collection[Fork], is_draft: bool) -> None:
        # The goal and invariants bind. Only a first draft, which the human has yet to read, may propose them.
        self.note_keys = ("facts", "unknowns", "next_action", *(("goal", "invariants") if is_draft else ()))
        self.snapshot = snapshot
        self.start = self.plan = current
        self.outcome = Outcome(current)
        # Operations only ever add forks at the end, so a fork keeps its index throughout.
        places = {(fork.ref, _is_uncut(current, fork)): index for index, fork in enumerate(current.forks)}
        matches = {fork: places.get((fork.ref, _is_uncut(snapshot, fork))) for fork in snapshot.forks}
        self.places = {fork: index for fork, index in matches.items() if index is not None and fork not in off_limits}

    def now(self, original: Fork) -> Fork:
        if original not in self.places:
            raise _OvertakenError(original)
        return self.plan.forks[self.places[original]]

    def apply(self, operation: ops.Operation) -> tuple[str, str]:
        if isinstance(operation, ops.Ask):
            self._ask(operation)
            return "Opened", self.plan.forks[-1].short_name
        if isinstance(operation, ops.AddStep | ops.EditStep):
            dialect = self.plan.dialect
            require(not dialect.is_foreign, f"the steps of a {dialect.tool} plan are left to that tool")
        if isinstance(operation, ops.AddStep):
            self.plan, step = add_step(self.plan, operation)
            return "Planned", step.name
        if isinstance(operation, ops.EditStep):
            self.plan, step = edit_step(self.snapshot, self.start, self.plan, operation)
            return "Revised", step.name
        if isinstance(operation, ops.Note):
            key = next(
                (key for key in self.note_keys if comparable(operation.key) in (comparable(key), key[:-1])), None
            )
            require(key, f"`key` must be one of {', '.join(self.note_keys)}")
            self.plan = add_note(self.plan, str(key), operation.text)
            return "Added to", str(key).replace("_", " ")
        original = find_fork(self.snapshot, operation.fork)
        fork = self.now(original)
        if isinstance(operation, ops.Reopen):
            self.plan = forks.reopen(self.plan, fork, operation.text)
            return "Reopened", fork.short_name
        if isinstance(operation, ops.Supersede):
            require(fork.state == "settled", f"{fork.name} is not settled")
            self._supersede(operation.supersedes, original)
            return "Marked what is superseded by", fork.short_name
        require(fork.state != "settled", f"{fork.name} is settled already")
        require(fork.answer.kind != "empty", f"the Input of {fork.name} is empty, and only the human can fill it")
        if isinstance(operation, ops.Reply):
            self.plan = forks.reply(self.plan, fork, operation.text)
            return "Replied to", fork.short_name
        if isinstance(operation, ops.Hold):
            self.plan = forks.hold(self.plan, fork, operation.text)
            return "Held", fork.short_name
        self.plan = settle_as_told(self.plan, fork, operation.choice, operation.resolution)
        self._supersede(operation.supersedes, original)
        return "Settled", fork.short_name

    def _supersede(self, losers: list[ops.ForkName], winner: Fork) -> None:
        for name in losers:
            loser = self._loser(name)
            if loser and "superseded by fork" not in comparable(self.plan.line(loser.end - 1)):
                self.plan = settling.supersede(self.plan, loser, by=self.now(winner))

    def _loser(self, name: ops.ForkName) -> Statement | None:
        if isinstance(name, str) and not name.isdecimal() and all(fork.ref != name for fork in self.snapshot.forks):
            quoted = self._quoted(name, None)
            require(quoted.label != NOTE, "that is the human's note, which stays as it is")
            if not quoted.fork or quoted.kind == "resolution":
                return quoted
            fork = quoted.fork
        else:
            fork = self.now(find_fork(self.snapshot, name))
        if fork.superseded == "fork":
            return None
        statement = resolution_statement(self.plan, fork) or answer_statement(self.plan, fork)
        require(statement, f"{fork.name} has decided nothing that could be superseded")
        return statement

    def _quoted(self, quote: str, within: ops.ForkName | None) -> Statement:
        original = None if within is None else find_fork(self.snapshot, within)
        try:
            original = original or find_quote(self.snapshot, quote).fork
        except RefusedError:
            # It may quote a Resolution that this very pass wrote.
            return find_quote(self.plan, quote)
        return find_quote(self.plan, quote, original and self.now(original))

    def _ask(self, operation: ops.Ask) -> None:
        require(
            len(self.plan.forks) - len(self.start.forks) < MAX_NEW_FORKS, f"a pass opens at most {MAX_NEW_FORKS} forks"
        )
        sides = self._sides(operation) if isinstance(operation, ops.Contradiction) else []
        title = comparable(plain(operation.title))
        for fork in self.plan.forks:
            same_question = not sides and comparable(fork.title) == title
            require(not same_question and not _same_sides(sides, quoted_sides(fork)), f"{fork.name} asks that already")
        advice = operation.recommendation or ops.Advice()
        options = [without_name(text, chr(ord("A") + index)) for index, text in enumerate(operation.options)]
        recommended = advice.choice.strip(" .").upper() if advice.choice else None
        draft = Draft(operation.title, operation.description, options, recommended, advice.reason, sides)
        self.plan = add_fork(self.plan, draft)

    def _sides(self, operation: ops.Contradiction) -> list[Side]:
        require(len(operation.quotes) >= 2, "a contradiction needs a quote from each side")
        sources = [*operation.forks, *[None] * len(operation.quotes)]
        sides = [
            Side(self._quoted(quote, at).label, quote) for quote, at in zip(operation.quotes, sources, strict=False)
        ]
        require(len(set(sides)) == len(sides), "its quotes are the same")
        return sides


def _is_uncut(plan: Plan, fork: Fork) -> bool:
    return plan.heading_cutting(fork) is None


def _same_sides(new: list[Side], old: list[Side]) -> bool:
    def overlap(one: Side, other: Side) -> bool:
        first, second = comparable(one.quote), comparable(other.quote)
        return one.place == other.place and (first in second or second in first)

    return bool(new) and all(any(overlap(side, other) for other in old) for side in new)


def settle_as_told(plan: Plan, fork: Fork, choice: str | None, resolution: str) -> Plan:
    """Settles on someone's write-up, provided that it does not differ from a plain answer."""
    name = (
        choice.casefold().removeprefix("option").strip(" .").upper()
        if choice
        else leading_name(resolution, fork.options, strict=True)
    )
    option: Option | None = option_named(fork.options, name) if name else None
    require(option or not choice, f"{shorten(choice or '', 20)} is not an option of {fork.name}")
    if picked := fork.answer.option:
        require(option in (None, picked), f"the human chose {picked.label} in {fork.name}, not {name}")
        option = picked
    text = without_name(resolution, option.label) if option else resolution
    require(text.strip() or option, "the resolution is empty")
    return settling.settle(plan, fork, option, text.strip() or (option.text if option else ""))
