"""Decides whether a section is a fork, and parses its slots."""

import re
from bisect import bisect_right
from typing import NamedTuple

from workdoc_grammar.layout.headings import SLOT_LABEL, Marker, SlotKind, slot_kind
from workdoc_grammar.layout.sections import Section
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import content_end
from workdoc_grammar.threads.forks.fork import Fork, Slot
from workdoc_grammar.threads.forks.seal import unseal
from workdoc_grammar.threads.options import offered_options, read_options, read_recommendation
from workdoc_grammar.threads.questions.phrases import names_questions

_OUTPUT = pattern(r" {0,3}(?:#{1,6} +[*_]*|\*\*|__)(?:expected )?outputs?\b", re.I)

# Headings that any plan may have, and that an emoji does not turn into a decision.
_ORDINARY_TITLE = pattern(
    r"(?:(?:open|settled|resolved|unresolved|key|known|next|implementation|important) ?)?"
    r"(?:forks?|questions?|decisions?|goals?|invariants|facts|unknowns|actions?|evidence needed|human checkpoints?"
    r"|steps|tasks|plan|files|risks?|estimated cost|approval|notes?|warnings?|summary|references|appendix|context"
    r"|background|verification|testing|out of scope|non goals)?"
)


class _Opening(NamedTuple):
    """The heading or bold label that starts a slot."""

    kind: SlotKind
    line: int
    body: int
    same_line_text: str
    level: int | None


def is_ordinary_title(title: str) -> bool:
    return bool(title) and _ORDINARY_TITLE.fullmatch(comparable(title)) is not None and title.isascii()


def read_fork(section: Section) -> Fork | None:
    if not section.headings or section.headings[0].slot:
        return None
    heading = section.headings[0]
    rules = [block.start for block in section.blocks if block.kind == "rule"]
    # `***` ends a fork only in a file that does not use dashes for that.
    rules = [line for line in rules if "-" in section.lines[line]] or rules
    slots = _read_slots(section, rules)
    if not slots and not heading.marker:
        return None
    last_part = slots[-1].line if slots else 0
    rule = next((line for line in rules if line > last_part), None)
    end = content_end(section.lines, heading.end, len(section.lines) if rule is None else rule)
    question_end = slots[0].line if slots else end
    options = read_options(section, heading.end, question_end)
    recommendation = read_recommendation(section, heading.end, question_end, options)
    for slot in slots:
        if slot.kind == "reply" and options:
            options += offered_options(section, slot.line, slot.end, options)

    live_input = next((slot for slot in reversed(slots) if slot.kind == "input"), None)
    resolutions = [slot for slot in slots if slot.kind == "resolution" and (slot.text or slot.sealed)]
    resolution = resolutions[-1] if resolutions and (not live_input or resolutions[-1].line > live_input.line) else None
    outdated = None
    if resolution and resolution.sealed and not resolution.sealed.holds_for(live_input.source if live_input else ""):
        resolution, outdated = None, resolution
    fork = Fork(section, options, recommendation, slots, end, rule, live_input, resolution, outdated)
    return fork if _is_a_decision(fork) else None


def _is_a_decision(fork: Fork) -> bool:
    """An emoji alone does not make a fork, and nor does the Input of an interface that also has an Output."""
    heading = fork.heading
    if fork.recommendation and (heading.marker or fork.live_input):
        return True
    first_output = next((line for line, text in fork.section.prose(1, fork.end) if _OUTPUT.match(text)), None)
    if first_output is not None and heading.marker is not Marker.OPEN and not (fork.resolution or fork.outdated):
        return False
    if heading.marker and fork.slots:
        return True
    if heading.marker is Marker.SETTLED:
        return heading.title.endswith("?")  # `✅ 1. Add the table` is a finished step.
    if heading.marker:
        return not is_ordinary_title(heading.title) and (heading.asks or heading.marker is Marker.OPEN)
    if not fork.live_input:
        return False
    # Below "Open questions", a list is of questions and a bold label answers one of them.
    if fork.live_input.level is None and (not fork.options or names_questions(heading.title)):
        return False
    return bool(heading.asks or fork.options or fork.resolution or not fork.live_input.text)


def _read_slots(section: Section, rules: list[int]) -> tuple[Slot, ...]:
    openings = [
        _Opening(heading.slot, heading.line, heading.end, heading.slot_text, heading.level)
        for heading in section.headings
        if heading.slot
    ]
    # Much quicker than the pattern, which every line of a section would meet at every keystroke.
    written = "".join(section.lines)
    has_bold = "**" in written or "__" in written or "\\" in written or not written.isascii()
    labels = [
        _Opening(slot_kind(label[2]), line, line + 1, text[label.end() :], None)
        for line, text in (section.prose(section.headings[0].end) if has_bold else ())
        if (label := SLOT_LABEL.match(text))
    ]
    if not labels and not openings:
        return ()
    if labels:
        openings = _with_labels(openings, labels, rules)
    stops = sorted([*rules, *(opening.line for opening in openings), len(section.lines)])
    slots = []
    for kind, line, body, same_line_text, level in openings:
        end = stops[bisect_right(stops, line)]
        source = f"{same_line_text}\n{section.own_text(body, end)}".strip("\n")
        sealed = unseal(source) if kind == "resolution" else None
        slots.append(Slot(kind, line, min(body, end), end, sealed.decision if sealed else source, level, sealed))
    return tuple(slots)


def _with_labels(headings: list[_Opening], labels: list[_Opening], rules: list[int]) -> list[_Opening]:
    """A bold label is a slot, unless it is in the notes, inside an answer, or prose above the real Input."""
    last_heading = headings[-1].line if headings else labels[0].line
    notes = next((line for line in rules if line > last_heading), None)
    candidates = sorted(headings + [o for o in labels if notes is None or o.line < notes], key=lambda o: o.line)
    kept: list[_Opening] = []
    for opening, following in zip(candidates, [*candidates[1:], None], strict=True):
        if opening.level is None and opening.kind == "input":
            above_real_input = not kept and following and following.kind == "input" and following.level
            if above_real_input or (kept and kept[-1].kind == "input"):
                continue
        kept.append(opening)
    return kept
