"""Upkeep: the edits that follow mechanically from the person's words, and so are made whatever the backend.

It puts an answer in its marker's place, keeps ✅ up to date, and asks again where a supersession has lapsed.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial

from workdoc_grammar.edits.lapses import ask_again
from workdoc_grammar.edits.questions import answer_question
from workdoc_grammar.edits.ticks import has_stale_tick, tick_again, untick
from workdoc_grammar.errors import RefusedError
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.lapses import lapses
from workdoc_grammar.threads.thread import Thread
from workdoc_lsp.passes.operations.asking import MAX_NEW_FORKS
from workdoc_lsp.passes.operations.operation import Applied, Effect

Done = dict[Effect, list[str]]
_Chore = Callable[[Plan], Applied]


def needs_upkeep(plan: Plan) -> bool:
    return any(_chores(plan, plan.threads)) or bool(lapses(plan))


def do_upkeep(plan: Plan, threads: Collection[Thread], done: Done) -> Plan:
    """Does the upkeep of those `threads` that are unchanged in `plan`, and adds what it did to `done`."""
    for chore in list(_chores(plan, threads)):
        with suppress(RefusedError):
            plan, effect, subject, _ = chore(plan)
            done.setdefault(effect, []).append(subject)
    return ask_about_lapses(plan, done)


def ask_about_lapses(plan: Plan, done: Done) -> Plan:
    for number in [lapse.by.number for lapse in lapses(plan)]:
        lapse = next((each for each in lapses(plan) if each.by.number == number), None)
        if lapse and len(done.get(Effect.OPENED, ())) < MAX_NEW_FORKS:
            with suppress(RefusedError):
                count, plan = len(plan.forks), ask_again(plan, lapse)
                done.setdefault(Effect.OPENED, []).extend(fork.short_name for fork in plan.forks[count:])
    return plan


def _chores(plan: Plan, threads: Collection[Thread]) -> Iterator[_Chore]:
    said = {(thread.title, *thread.words) for thread in threads}
    for index, fork in enumerate(plan.forks):
        if (has_stale_tick(fork) or fork.is_changed_back) and (fork.title, *fork.words) in said:
            yield partial(_mend_tick, index)
    for question in plan.work.questions:
        if question.awaits_placing and (question.title, *question.words) in said:
            yield partial(_place_answer, question.title)


def _mend_tick(index: int, plan: Plan) -> Applied:
    fork = plan.forks[index]
    if fork.outdated:
        return Applied(untick(plan, fork), Effect.UNSETTLED, fork.short_name)
    return Applied(tick_again(plan, fork), Effect.SETTLED, fork.short_name)


def _place_answer(title: str, plan: Plan) -> Applied:
    for question in plan.work.questions:
        if question.awaits_placing and question.title == title:
            return Applied(answer_question(plan, question, question.answer.text), Effect.SETTLED, question.name)
    raise RefusedError("its marker has gone")
