"""Answers, accepts and reopens threads in a file or buffer, and records decisions."""

from typing import NamedTuple

from workdoc_grammar.edits import forks
from workdoc_grammar.edits.guard import changed_fork
from workdoc_grammar.edits.new_forks import Draft, add_fork
from workdoc_grammar.edits.questions import answer_question
from workdoc_grammar.edits.settling import settle_as_told
from workdoc_grammar.errors import require
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.lookup import find_fork, find_thread
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.questions.question import Question
from workdoc_grammar.threads.thread import Thread
from workdoc_lsp.editing.actions.accepting import accept_all, left_alone
from workdoc_lsp.memory.deciders import naming_deciders
from workdoc_lsp.memory.history import History
from workdoc_lsp.passes.seen_answers import SeenAnswers
from workdoc_lsp.store.target import Target


class WriteUp(NamedTuple):
    """The Resolution that an agent supplies with an answer."""

    resolution: str
    choice: str | None = None
    """The option that it picks, where the answer does not plainly say."""


async def answer(target: Target, name: str, text: str, write_up: WriteUp | None = None) -> Thread:
    """Adds `text` to the thread of that number or ref, and settles it too if there is a write-up."""

    def change(plan: Plan) -> Plan:
        thread = find_thread(plan, name)
        require(thread.kind != "comment", f"{thread.name} takes `workdoc comment --thread`")
        if isinstance(thread, Question):
            require(not write_up, f"{thread.name} is in another tool's syntax, which has no resolution")
            return answer_question(plan, thread, text)
        return _answer_fork(plan, find_fork(plan, name), text, write_up)

    before, after = await target.commit(naming_deciders(change, target.path), "Answer")
    thread = find_thread(before, name)
    if write_up:
        _written_up(target, after.forks[before.forks.index(find_fork(before, name))])
    return thread


async def record_decision(target: Target, title: str, text: str, write_up: WriteUp | None = None) -> Thread:
    """Adds a settled fork, for a decision that had none."""

    def change(plan: Plan) -> Plan:
        for other in plan.forks:
            is_new = comparable(other.title) != comparable(title)
            require(is_new, f"{other.name} asks that already; answer it, after `workdoc reopen` if it is settled")
        plan = add_fork(plan, Draft(title))
        return _answer_fork(plan, plan.forks[-1], text, write_up or WriteUp(text))

    fork = (await target.commit(naming_deciders(change, target.path), "Record a decision")).after.forks[-1]
    _written_up(target, fork)
    return fork


async def accept_remaining(target: Target) -> tuple[list[Thread], str]:
    """The threads that were settled on their recommendations, and why others were not."""
    change = naming_deciders(lambda plan: accept_all(plan, History(target.key, plan)), target.path)
    before, after = await target.commit(change, "Accept all")
    accepted = [old for old, new in zip(before.threads, after.threads, strict=True) if old.state != new.state]
    return accepted, left_alone(before, History(target.key, before))


async def reopen(target: Target, name: str) -> Thread:
    def change(plan: Plan) -> Plan:
        thread = find_thread(plan, name)
        require(thread.kind == "fork", f"{thread.name} is no fork; change its answer in the file")
        return forks.reopen(plan, find_fork(plan, name))

    return find_fork((await target.commit(change, "Reopen")).before, name)


def _answer_fork(plan: Plan, fork: Fork, text: str, write_up: WriteUp | None) -> Plan:
    after = forks.answer(plan, fork, text)
    if not write_up:
        return after
    return settle_as_told(after, changed_fork(plan, after, fork), write_up.choice, write_up.resolution)


def _written_up(target: Target, fork: Fork) -> None:
    """Records the fork's answer as seen, so that the next save does not start a paid pass for it."""
    SeenAnswers(target.key, by_model=True).see([fork])
