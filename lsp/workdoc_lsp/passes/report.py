"""Words the report that the user sees when a pass ends."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from workdoc_grammar.markdown.text import counted, listed, sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import is_revised
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.thread import Thread
from workdoc_lsp.gate.turn import Task, Turn, whose_turn
from workdoc_lsp.passes.applying import Outcome
from workdoc_lsp.passes.backends.selection import how_to_get_a_model
from workdoc_lsp.passes.operations.operation import Effect

_MOST_NAMED = 8


class Report(NamedTuple):
    """What a pass did, for the user, with the plan before and after it."""

    summary: str
    """One line."""
    before: Plan
    after: Plan
    refusals: tuple[str, ...] = ()
    advice: str = ""
    warnings: tuple[str, ...] = ()
    is_stalled: bool = False
    """Whether a pass saw something and left it waiting, so that only a retry will look at it again."""

    @property
    def in_full(self) -> str:
        return " ".join(filter(None, [self.summary, *self.refusals[:3], self.advice]))

    @property
    def changed(self) -> bool:
        return self.after is not self.before


def report_on(
    before: Plan,
    outcome: Outcome,
    *,
    by_rules: bool,
    by_model: bool = False,
    usage: str = "",
    unsaved: Collection[Thread] = (),
    awaits_consent: bool = False,
) -> Report:
    """Summarises an outcome. With neither `by_rules` nor `by_model`, a coding agent will deal with what is left."""
    plan, turn = outcome.plan, whose_turn(outcome.plan)
    sentences = [describe_effect(effect, names) for effect, names in outcome.done.items()]
    if outcome.unopened:
        sentences.append(about_unopened(outcome))
    if outcome.overtaken:
        sentences.append(_about(outcome.overtaken, "changed meanwhile and waits", "changed meanwhile and wait"))
    overtaken = {thread.name for thread in outcome.overtaken}
    waiting = [f for f in plan.forks if f.state in ("answered", "working") and f.name not in overtaken]
    flawed = [f for f in waiting if f.resolution or not plan.is_whole(f)]
    free_text = [fork for fork in waiting if by_rules and fork.answer.kind != "empty" and fork not in flawed]
    others = [each for each in plan.threads if each.kind != "fork" and each.state == "answered"] if by_rules else []
    is_requested = by_rules and bool(turn.of(Task.REVISE))
    for_model = _for_consent if awaits_consent else _for_model
    sentences += for_model(free_text, others, is_requested=is_requested)
    if flawed:
        sentences.append(_about(flawed, "has a finding to fix first", "have findings to fix first"))
    left = _left_waiting(turn, [*flawed, *outcome.overtaken, *unsaved]) if by_model else ""
    sentences += [left] if left else []
    if not sentences:
        sentences.append("Nothing new.")
    sentences += filter(None, [_where_it_stands(plan, turn), usage])
    advice = _advice(len(free_text)) if (free_text or others or is_requested) and not awaits_consent else ""
    refusals = tuple(dict.fromkeys(refusal.for_person for refusal in outcome.refused))
    return Report(" ".join(sentences), before, plan, refusals, advice, is_stalled=bool(left))


def _for_model(forks: Sequence[Thread], others: Sequence[Thread], *, is_requested: bool) -> Iterator[str]:
    if forks:
        yield _about(forks, "needs a model or Mark resolved", "need a model or Mark resolved")
    if others:
        yield _about(others, "needs a model", "need a model")
    if is_requested:
        yield "The requested changes need a model."


def _for_consent(forks: Sequence[Thread], others: Sequence[Thread], *, is_requested: bool) -> Iterator[str]:
    what = "for your consent to send the plan"
    if forks or others:
        yield _about([*forks, *others], f"waits {what}", f"wait {what}")
    if is_requested:
        yield f"The requested changes wait {what}."


def _advice(answers: int) -> str:
    if not answers:
        return f"For a model, {how_to_get_a_model()}."
    need = f"{counted(answers, 'answer')} {'needs' if answers == 1 else 'need'} a model"
    return f"{need}: {how_to_get_a_model()}. Without one, answer with only an option's letter."


def about_unopened(outcome: Outcome) -> str:
    count = len(outcome.unopened)
    return f"A comment lists {counted(count, 'more question')}; reply there to go on." if count else ""


def report_of_waiting(plan: Plan) -> Report | None:
    """Says what still waits, after a save that starts no pass because a pass has seen it all."""
    left = _left_waiting(whose_turn(plan), ())
    return Report(left, plan, plan, is_stalled=True) if left else None


def _left_waiting(turn: Turn, explained: Collection[Thread]) -> str:
    names = {thread.name for thread in explained}
    threads = [duty.thread for duty in turn.of(Task.WRITE_UP) if duty.thread and duty.thread.name not in names]
    if threads:
        return _about(threads, "still waits for a pass", "still wait for a pass")
    return "The requested changes still wait for a pass." if turn.of(Task.REVISE) else ""


def _where_it_stands(plan: Plan, turn: Turn) -> str:
    if still_open := len(turn.of(Task.ANSWER)):
        return f"Still open: {counted(still_open, 'question')}."
    if any(part.unclosed for part in plan.parts):
        return "An open code fence or comment hides part of the plan."
    if (is_revised(plan) or plan.work.approvals) and turn.of(Task.APPROVE):
        return "The plan waits for approval."
    return "Every fork is settled." if plan.forks and all(fork.state == "settled" for fork in plan.forks) else ""


def describe_effect(effect: Effect, names: list[str]) -> str:
    if effect is Effect.OPENED:  # "Opened 6" would read as a count.
        return f"{effect} {'fork' if len(names) == 1 else 'forks'} {_names(names)}."
    said = f"{effect} {_names(names)}"
    return said if said.endswith(".”") else f"{said}."


def _names(names: list[str]) -> str:
    return listed(
        names if len(names) <= _MOST_NAMED else [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} more"]
    )


def _about(threads: Sequence[Thread], singular: str, plural: str) -> str:
    if len(threads) == 1:
        return f"{sentence_case(threads[0].name)} {singular}."
    forks = [thread.short_name for thread in threads if isinstance(thread, Fork)]
    if len(forks) == len(threads):
        return f"Forks {_names(forks)} {plural}."
    return f"{sentence_case(_names([thread.name for thread in threads]))} {plural}."
