"""Completions: an answer in an Input, a fork's number, or a new fork."""

import re
from typing import NamedTuple

from workdoc_grammar.edits.new_forks import Draft, fork_paragraphs
from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.strays import find_strays

_FORK_REFERENCE = re.compile(r"(?:\bfork |(?<=\S )#)(\d*)$", re.I)
_SNIPPET = Draft("${1:What needs deciding?}", "", ["${2:One option.}", "${3:Another option.}"], "${4:A}", "${5:Why.}")
_MOST_FORKS = 200


class Suggestion(NamedTuple):
    """One completion item."""

    label: str
    text: str
    detail: str = ""
    has_blanks: bool = False
    """Its text has `${1:…}` where the person fills something in."""


def suggestions(plan: Plan, line: int, typed: str) -> tuple[int, list[Suggestion]]:
    """What could go at the end of `typed`, and the column from which it replaces that."""
    fork = None if plan.comment_at(line) else plan.fork_at(line)
    if reference := _FORK_REFERENCE.search(typed[-40:]):
        others = [other for other in plan.forks if other is not fork and str(other.number).startswith(reference[1])]
        found = [
            Suggestion(other.label, str(other.number), other.state) for other in others if other.number is not None
        ]
        # Enter would take a suggestion, where the person has finished and wants a new line.
        is_whole = any(each.text == reference[1] for each in found)
        return len(typed) - len(reference[1]), [] if is_whole else found[:_MOST_FORKS]
    start = len(typed) - len(typed.lstrip())
    slot = fork.live_input if fork and fork.state != "settled" else None
    if fork and slot and slot.body <= line - plan.line_of(fork) <= slot.end - (fork.rule is not None):
        found = (
            [Suggestion("I agree.", "I agree.", shorten(plain(fork.advice.text)))]
            if fork.advice and not find_strays(fork)
            else []
        )
        found += [Suggestion(f"{option.label}: {shorten(plain(option.text))}", option.label) for option in fork.options]
        # Once the answer is turning into a sentence, a suggestion would only get in the way.
        return start, [each for each in found if each.text.casefold().startswith(typed[start:].casefold())]
    if (not fork or fork.rule is None) and re.fullmatch(r"#{0,6}|f(?:o(?:rk?)?)?", typed, re.I):
        return 0, [Suggestion("New fork", "\n\n".join(fork_paragraphs(plan, _SNIPPET)), has_blanks=True)]
    return start, []
