"""Asks a question again if it changed after the person answered, so that the old answer does not settle it."""

from collections.abc import Collection
from contextlib import suppress

from workdoc_grammar.edits import forks, questions
from workdoc_grammar.errors import RefusedError
from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.asked import SeenQuestions, as_asked, unsettled_answers
from workdoc_grammar.queries.merge import merge
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.questions.question import Question
from workdoc_grammar.threads.thread import Thread

CHANGED = "This question was changed or removed while your answer waited. Read it, and answer again below."


def ask_again(plan: Plan, threads: Collection[Thread]) -> Plan:
    """Each thread keeps its answer as history, and gets a Reply and an empty slot below that."""
    for index in sorted((plan.threads.index(each) for each in threads), reverse=True):
        thread = plan.threads[index]
        with suppress(RefusedError):  # What cannot be written in cannot be settled either.
            if isinstance(thread, Fork):
                plan = forks.reply(plan, thread, CHANGED)
            elif isinstance(thread, Question):
                plan = questions.hand_back(plan, thread, CHANGED)
    return plan


def why_asked_again(threads: Collection[Thread]) -> str:
    return " ".join(
        f"{sentence_case(each.name)} changed under your answer, and waits for a new one." for each in threads
    )


def earlier_answer(fork: Fork) -> str:
    """What the person had said, in a fork that was handed back for this reason and is still open."""
    is_asked_again = fork.state == "open" and fork.last_reply and wording(fork.last_reply.text) == wording(CHANGED)
    return next((slot.text for slot in reversed(fork.inputs) if slot.text), "") if is_asked_again else ""


def merge_answers(base: Plan, ours: Plan, theirs: Plan) -> tuple[Plan, list[int], list[Thread]]:
    """Returns the merged plan, its clashing lines, and the threads that `ours` answered and `theirs` changed."""
    merged = merge(base, ours, theirs)
    plan = ours.with_text(merged.text)
    saved = {(as_asked(each), each.answer.text) for each in _settling(base) + _settled_forks(theirs)}

    def waiting(text: Plan) -> list[Thread]:
        """The unsettled answers. One that settles its question as it is given counts while it is unsaved."""
        typed = [each for each in _settling(text) if (as_asked(each), each.answer.text) not in saved]
        return list(dict.fromkeys([*unsettled_answers(text), *(each for each in typed if each.answer.text)]))

    withdrawn = set(map(as_asked, base.threads)) - set(map(as_asked, theirs.threads))
    moved = SeenQuestions.of(ours, waiting(ours)).moved_in(plan, answered := waiting(plan))
    return plan, merged.clashes, [each for each in answered if each in moved or as_asked(each) in withdrawn]


def _settling(plan: Plan) -> list[Thread]:
    return [*plan.work.questions, *_settled_forks(plan)]


def _settled_forks(plan: Plan) -> list[Thread]:
    return [each for each in plan.forks if each.state == "settled"]
