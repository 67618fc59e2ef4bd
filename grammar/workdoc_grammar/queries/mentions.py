"""Finds where a plan mentions its forks and options, for hover, go to definition and references."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from workdoc_grammar.markdown.text import Span, bare
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.options import Option, option_named
from workdoc_grammar.threads.references import find_references


class Mention(NamedTuple):
    """One place that names a fork, or one of its options."""

    span: Span
    fork: Fork
    option: Option | None = None
    is_definition: bool = False


def mentions_in(plan: Plan, index: int) -> Iterator[Mention]:
    """The mentions in the part at `index`."""
    section, own = plan.parts[index].section, plan.parts[index].fork
    at = plan.starts[index]
    taken = set()
    if own:
        yield Mention(plan.line_span(at), own, is_definition=True)
        for line, option, is_definition in _own_options(own):
            name = re.search(rf"\b{option.label}\b", section.lines[line], re.I if len(section.lines[line]) < 20 else 0)
            span = Span(at + line, name.start(), at + line, name.end()) if name else plan.line_span(at + line)
            taken.add(line)
            yield Mention(span, own, option, is_definition)
    for line, text in enumerate(section.lines):
        if own and not line:
            continue  # A fork's own heading defines it.
        for reference in find_references(bare(text)):
            target = own if reference.number is None else plan.fork_numbered(reference.number)
            is_repeat = reference.number is None and line in taken
            if target and reference.kind != "step" and not is_repeat:
                named = option_named(target.options, reference.option) if reference.option else None
                if named or reference.number is not None:
                    yield Mention(Span(at + line, reference.column, at + line, reference.end_column), target, named)


def _own_options(fork: Fork) -> Iterator[tuple[int, Option, bool]]:
    for option in fork.options:
        yield option.line, option, True
    lines, advice = fork.section.lines, fork.recommendation
    if advice and advice.option and advice.line != advice.option.line:
        yield advice.line, advice.option, False
    for slot, named in ((fork.live_input, fork.answer.option), (fork.resolution, fork.resolved_option)):
        if slot and named:
            yield next((line for line in range(slot.body, slot.end) if lines[line].strip()), slot.line), named, False
    if fork.live_input and fork.answer.kind == "free":
        for line, text in fork.section.prose(fork.live_input.body, fork.live_input.end):
            letter = re.search(r"\b[B-HJ-Z]\b|\bA\b(?! [a-z])", text)
            if letter and not find_references(text) and (named := option_named(fork.options, letter[0])):
                yield line, named, False


def mention_at(plan: Plan, line: int, column: int) -> Mention | None:
    here = (m for m in mentions_in(plan, plan.index_at(line)) if m.span.line == line)
    return next((mention for mention in here if mention.span.column <= column <= mention.span.end_column), None)


def mentions_of(plan: Plan, subject: Mention) -> list[Mention]:
    """Every mention of the same fork or option. Naming a fork's option in another part mentions the fork too."""
    own_part = plan.index_at(plan.line_of(subject.fork))
    return [
        mention
        for index in range(len(plan.parts))
        for mention in mentions_in(plan, index)
        if mention.fork is subject.fork
        and (mention.option == subject.option or (not subject.option and index != own_part))
    ]
