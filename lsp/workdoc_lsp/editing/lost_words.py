"""Finds the answers and comments that another program's write has dropped from a plan, and puts them back."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from workdoc_grammar.edits.asking_again import ask_again
from workdoc_grammar.edits.comments import add_comment
from workdoc_grammar.markdown.text import bare, listed, shorten
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.asked import asked_in, find_asked
from workdoc_grammar.queries.merge import section_partners
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.questions.question import REPLY_LEAD, Question
from workdoc_grammar.threads.thread import Thread
from workdoc_lsp.editing.actions.requests import with_words

_LONGEST_QUOTE = 200


class LostAnswer(NamedTuple):
    words: str
    asked: str
    has_changed: bool
    """Its question now reads otherwise, so the words come back as history."""


class LostComment(NamedTuple):
    words: str
    on: str
    below: str
    """The line of text that it stood under."""
    question: str = ""
    """For an answer that has no place to go back to, the title of what it answered."""


Lost = LostAnswer | LostComment


def lost_words(before: Plan, after: Plan) -> list[Lost]:
    """Answers, unless their question was settled and has gone, and comments that nobody has replied to."""
    kept = {wording(words) for comment in after.comments for words in comment.words}
    comments = [
        LostComment(comment.words[-1], comment.on, _text_above(before, comment.line + comment.is_inline))
        for comment in before.comments
        if comment.state == "answered" and comment.words and wording(comment.words[-1]) not in kept
    ]
    return [*_lost_answers(before, after), *comments]


def _lost_answers(before: Plan, after: Plan) -> Iterator[Lost]:
    names, successor = asked_in(after), _successors(before, after)
    by_name = {name: thread for thread, name in names.items()}
    for thread, name in asked_in(before).items():
        if thread.kind == "comment" or not (words := thread.answer.text):
            continue
        now = by_name.get(name) or successor(thread)
        if not now:
            if thread.state != "settled" and not _is_said_in(after.threads, words):
                yield LostComment(words, "", "", thread.title)
        elif _has_dropped(after, now, words):
            is_same = names[now] == name or _was_marker_of(before, after, now, words)
            if is_same or isinstance(now, Fork):
                yield LostAnswer(words, names[now], has_changed=not is_same)
            else:
                yield LostComment(words, "", bare(after.line(after.line_of(now))), thread.title)


def _successors(before: Plan, after: Plan) -> Callable[[Thread], Thread | None]:
    """Finds what a question that has changed has become."""

    @cache
    def forks() -> dict[int, Fork | None]:
        return {own: after.parts[index].fork for index, own in section_partners(before, after).items()}

    def successor(thread: Thread) -> Thread | None:
        if isinstance(thread, Fork):
            return forks().get(before.index_at(before.line_of(thread)))
        alike = [each for each in after.work.questions if each.title == thread.title]
        return next((each for each in alike if each.words or each.is_answered), next(iter(alike), None))

    return successor


def _has_dropped(after: Plan, thread: Thread, words: str) -> bool:
    """A fork keeps every answer. Another tool's may be reworded, and stands above a Reply once it has one."""
    if not isinstance(thread, Question):
        return not _is_said_in([thread], words)
    above_slot = range(max(thread.slot - 2, 0), thread.slot) if thread.marker and thread.slot else ()
    own = "".join(map(after.line, [*range(thread.line, thread.end), *above_slot]))
    return not (thread.words or thread.is_answered or (REPLY_LEAD in own and words in own))


def _is_said_in(threads: Iterable[Thread], words: str) -> bool:
    return any(wording(said).startswith(wording(words)) for thread in threads for said in thread.words)


def _was_marker_of(before: Plan, after: Plan, thread: Thread, words: str) -> bool:
    """Whether the words stood in this marker's place, in the same sentence."""
    if not isinstance(thread, Question) or not thread.marker:
        return False
    line, column, end_line, end_column = thread.marker
    return wording(after.line(line)[:column] + words + after.line(end_line)[end_column:]) in wording(before.text)


def describe_loss(lost: list[Lost]) -> str:
    quotes = listed([f"“{shorten(each.words, _LONGEST_QUOTE)}”" for each in lost])
    return f"Another program has written the file without your words {quotes}."


def restored(plan: Plan, lost: list[Lost]) -> Plan:
    for each in lost:
        if isinstance(each, LostAnswer):
            index = plan.threads.index(find_asked(plan, each.asked))
            plan = with_words(plan, plan.threads[index], each.words)
            plan = ask_again(plan, [plan.threads[index]]) if each.has_changed else plan
        else:
            line = next((line for line in range(plan.line_count) if bare(plan.line(line)) == each.below), 0)
            lead = f"Before “{each.question}” was changed or removed, I had answered: " if each.question else ""
            plan = add_comment(plan, line, lead + each.words, each.on)[0]
    return plan


def _text_above(plan: Plan, line: int) -> str:
    return next((text for above in reversed(range(line)) if (text := bare(plan.line(above))).strip()), "")
