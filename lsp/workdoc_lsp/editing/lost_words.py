"""Finds the answers and comments that another program's write has dropped from a plan, and puts them back."""

from typing import NamedTuple

from workdoc_grammar.edits.comments import add_comment
from workdoc_grammar.markdown.text import bare, listed, shorten
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.asked import asked_in, find_asked
from workdoc_lsp.editing.actions.requests import with_words

_LONGEST_QUOTE = 200


class LostAnswer(NamedTuple):
    words: str
    asked: str


class LostComment(NamedTuple):
    words: str
    on: str
    below: str
    """The line of text that it stood under."""


Lost = LostAnswer | LostComment


def lost_words(before: Plan, after: Plan) -> list[Lost]:
    """Answers whose question is still asked, and comments that nobody has replied to."""
    unanswered = {name for thread, name in asked_in(after).items() if thread.kind != "comment" and not thread.words}
    kept = {wording(words) for comment in after.comments for words in comment.words}
    answers = [
        LostAnswer(thread.answer.text, name)
        for thread, name in asked_in(before).items()
        if name in unanswered and thread.answer.text
    ]
    comments = [
        LostComment(comment.words[-1], comment.on, _text_above(before, comment.line + comment.is_inline))
        for comment in before.comments
        if comment.state == "answered" and comment.words and wording(comment.words[-1]) not in kept
    ]
    return [*answers, *comments]


def describe_loss(lost: list[Lost]) -> str:
    quotes = listed([f"“{shorten(each.words, _LONGEST_QUOTE)}”" for each in lost])
    return f"Another program has written the file without your words {quotes}."


def restored(plan: Plan, lost: list[Lost]) -> Plan:
    for each in lost:
        if isinstance(each, LostAnswer):
            plan = with_words(plan, find_asked(plan, each.asked), each.words)
        else:
            line = next((line for line in range(plan.line_count) if bare(plan.line(line)) == each.below), 0)
            plan = add_comment(plan, line, each.words, each.on)[0]
    return plan


def _text_above(plan: Plan, line: int) -> str:
    return next((text for above in reversed(range(line)) if (text := bare(plan.line(above))).strip()), "")
