"""What a pass tells the user when it ends."""

from typing import NamedTuple

from workdoc_grammar.markdown.text import counted, listed
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_lsp.agent.backends.selection import how_to_get_a_model
from workdoc_lsp.agent.rebase import Outcome
from workdoc_lsp.analysis.turn import Task, whose_turn

_MOST_NAMED = 8


class Report(NamedTuple):
    summary: str
    """One line."""
    before: Plan
    after: Plan
    refusals: tuple[str, ...] = ()
    advice: str = ""

    @property
    def in_full(self) -> str:
        return " ".join(filter(None, [self.summary, *self.refusals[:3], self.advice]))

    @property
    def changed(self) -> bool:
        return self.after is not self.before


def report_on(before: Plan, outcome: Outcome, *, by_rules: bool, usage: str = "") -> Report:
    plan, turn = outcome.plan, whose_turn(outcome.plan)
    sentences = [f"{effect} {_names(names)}." for effect, names in outcome.done.items()]
    if outcome.overtaken:
        sentences.append(_about(outcome.overtaken, "changed meanwhile and waits", "changed meanwhile and wait"))
    overtaken = {fork.short_name for fork in outcome.overtaken}
    waiting = [f for f in plan.forks if f.state in ("answered", "working") and f.short_name not in overtaken]
    flawed = [f for f in waiting if f.resolution or not plan.is_whole(f)]
    free_text = [fork for fork in waiting if by_rules and fork.answer.kind != "empty" and fork not in flawed]
    if free_text:
        sentences.append(_about(free_text, "needs a model or Mark resolved", "need a model or Mark resolved"))
    if flawed:
        sentences.append(_about(flawed, "has a finding to fix first", "have findings to fix first"))
    if not sentences:
        sentences.append("Nothing new.")
    if still_open := len(turn.of(Task.ANSWER)):
        sentences.append(f"{still_open} still open.")
    elif any(part.unclosed for part in plan.parts):
        sentences.append("An open code fence or comment hides part of the plan.")
    elif plan.forks and all(fork.state == "settled" for fork in plan.forks):
        sentences.append("Every fork is settled.")
    need = f"{counted(len(free_text), 'answer')} {'needs' if len(free_text) == 1 else 'need'} a model"
    advice = f"{need}: {how_to_get_a_model()}." if free_text else ""
    return Report(" ".join(filter(None, [*sentences, usage])), before, plan, tuple(outcome.refusals), advice)


def _names(names: list[str]) -> str:
    return listed(
        names if len(names) <= _MOST_NAMED else [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} more"]
    )


def _about(forks: list[Fork], singular: str, plural: str) -> str:
    names = _names([fork.short_name for fork in forks])
    return f"Fork {names} {singular}." if len(forks) == 1 else f"Forks {names} {plural}."
