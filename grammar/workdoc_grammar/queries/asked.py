"""Identifies a question by a digest of its wording, so that an answer is never applied to a changed question."""

from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from workdoc_grammar.errors import RefusedError
from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.markdown.text import digest
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.questions.question import Question
from workdoc_grammar.threads.thread import Thread


def as_asked(thread: Thread) -> str:
    """A digest of the question, its context, options and advice. No number, marker, answer or formatter alters it."""
    if isinstance(thread, Fork):
        return _fork_as_asked(thread)
    if isinstance(thread, Question):
        options = [f"{option.label} {option.in_full}" for option in thread.options]
        return digest(
            repr(list(map(wording, [thread.title, _of_context(thread.context), thread.recommended, *options])))
        )
    return thread.ref


@lru_cache(maxsize=1)
def _of_context(context: str) -> str:
    """Read once, since one long row may hold any number of markers."""
    return digest(wording(context))


@remembered
def _fork_as_asked(fork: Fork) -> str:
    below = fork.section.own_text(fork.heading.end, fork.slots[0].line if fork.slots else fork.end)
    letters = [option.letter + option.text for option in fork.options]
    reply = fork.last_reply.text if fork.last_reply else ""
    return digest(repr(list(map(wording, [fork.title, below, reply, *letters]))))


def asked_in(plan: Plan) -> dict[Thread, str]:
    """A name for each thread that is stable while its question is unchanged. Identical questions are numbered."""
    seen: Counter[str] = Counter()
    names = {}
    for thread in plan.threads:
        seen[asked := as_asked(thread)] += 1
        names[thread] = f"{asked}-{seen[asked]}"
    return names


def find_asked(plan: Plan, name: str) -> Thread:
    for thread, each in asked_in(plan).items():
        if each == name:
            return thread
    raise RefusedError("that question has changed; read it again")


def unsettled_answers(plan: Plan) -> list[Thread]:
    return [each for each in plan.threads if each.kind != "comment" and each.state != "settled" and each.answer.text]


def swapped_in(before: Plan, changed: Plan) -> set[str]:
    """The questions that `changed` put in another's place."""
    old, new = set(map(as_asked, before.threads)), set(map(as_asked, changed.threads))
    return new - old if old - new else set()


def answered_unread(before: Plan, changed: Plan, typed_in: Plan) -> set[str]:
    """Of the questions that `changed` put in another's place, those that have gained an answer in `typed_in`."""
    empty = swapped_in(before, changed) & {as_asked(each) for each in changed.threads if not each.answer.text}
    return empty & {as_asked(each) for each in typed_in.threads if each.kind != "comment" and each.answer.text}


class SeenQuestions(NamedTuple):
    """A record of the questions that the person saw, and of their answers to the unsettled ones."""

    questions: Collection[str]
    answers: Collection[tuple[str, str]]

    @classmethod
    def of(cls, plan: Plan, answered: Collection[Thread]) -> "SeenQuestions":
        return cls(set(map(as_asked, plan.threads)), [(as_asked(each), wording(each.answer.text)) for each in answered])

    def moved_in(self, plan: Plan, answered: Collection[Thread]) -> list[Thread]:
        """The threads of `answered` whose answer was given to a question that `plan` no longer asks."""
        present = set(map(as_asked, plan.threads)) if self.answers else set()
        stranded = [words for question, words in self.answers if question not in present]
        return [
            thread
            for thread in (answered if stranded else ())
            if as_asked(thread) not in self.questions and any(each in wording(thread.answer.text) for each in stranded)
        ]
