"""Defines `Fork` and its slots, and derives a fork's state, answer and choice."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, Literal, NamedTuple

from workdoc_grammar.layout.headings import Heading, Marker, SlotKind
from workdoc_grammar.layout.sections import Section
from workdoc_grammar.markdown.remembering import cached_property
from workdoc_grammar.markdown.text import bare, digest, joined, shorten
from workdoc_grammar.threads.answers import Answer, read_answer, spoken
from workdoc_grammar.threads.forks.seal import Sealed
from workdoc_grammar.threads.options import Option, Recommendation, leading_name, option_named, read_recommendation
from workdoc_grammar.threads.questions.phrases import BARE_PLACEHOLDER
from workdoc_grammar.threads.questions.question import decides
from workdoc_grammar.threads.references import Reference, find_references
from workdoc_grammar.threads.supersession import supersessions_in
from workdoc_grammar.threads.thread import Cursor, PlanLines, State, Stop, ThreadKind

GUEST_FORKS = "Forks raised in review"
"""The heading for the forks that we add to another tool's plan."""
NO_DECISION = "Closed without a decision."

_spoken = lru_cache(maxsize=32768)(spoken)  # Every rule asks for every slot after every keystroke.


class Slot(NamedTuple):
    """An Input, a Reply or a Resolution of a fork."""

    kind: SlotKind
    line: int
    body: int
    """The first line below its heading or label."""
    end: int
    source: str
    level: int | None
    """None for a bold label."""
    sealed: Sealed | None = None
    """For a Resolution that ends in a seal. `source` is then only the decision."""

    @property
    def text(self) -> str:
        return _spoken(self.source)


@dataclass(frozen=True, eq=False)
class Fork:
    """One decision for the person. Positions count from its heading; `Plan.line_of` says where that is."""

    section: Section
    options: tuple[Option, ...]
    recommendation: Recommendation | None
    slots: tuple[Slot, ...]
    end: int
    """The line after its last text. Its rule and the notes come after that."""
    rule: int | None
    live_input: Slot | None
    resolution: Slot | None
    """The Resolution below the live Input. Earlier ones are history."""
    outdated: Slot | None = None
    """The Resolution, set instead of `resolution` once it or its Input has changed, or has text typed below it."""
    kind: ClassVar[ThreadKind] = "fork"

    @property
    def notes_start(self) -> int:
        """The first line below its rule, or the end of its section."""
        return len(self.section.lines) if self.rule is None else self.rule + 1

    @property
    def heading(self) -> Heading:
        return self.section.headings[0]

    @property
    def number(self) -> int | None:
        return self.heading.number

    @property
    def title(self) -> str:
        return self.heading.title

    @property
    def name(self) -> str:
        """How a sentence refers to it."""
        return f"fork {self.short_name}"

    @cached_property
    def label(self) -> str:
        return self.title if self.number is None else f"{self.number}. {self.title}"

    @property
    def short_name(self) -> str:
        return f"“{shorten(self.title, 40)}”" if self.number is None else str(self.number)

    @property
    def inputs(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.kind == "input"]

    @property
    def resolutions(self) -> list[Slot]:
        """Every Resolution, including earlier ones."""
        return [slot for slot in self.slots if slot.kind == "resolution" and slot.text]

    @property
    def changes_of_mind(self) -> int:
        """How many Resolutions were outdated since the live Input was added. Settling again does not change it."""
        since = self.live_input.line if self.live_input else 0
        return sum(slot.line > since and bool(slot.sealed) and slot is not self.resolution for slot in self.slots)

    @property
    def is_changed_back(self) -> bool:
        """We took its ✅ off, and its words are now as they were settled."""
        return bool(self.resolution and self.resolution.sealed and self.resolution.sealed.says_changed)

    @property
    def words(self) -> list[str]:
        return [text for text in (*(slot.text for slot in self.inputs), self.objection) if text]

    @cached_property
    def ref(self) -> str:
        return digest(joined(self.section.lines[: self.end]).lstrip("\ufeff"))

    @property
    def last_reply(self) -> Slot | None:
        """The Reply that the live Input answers."""
        above = [slot for slot in self.slots if self.live_input and slot.line < self.live_input.line]
        return above[-1] if above and above[-1].kind == "reply" else None

    @cached_property
    def advice(self) -> Recommendation | None:
        """What "I agree" means now. A Reply can recommend anew, or leave it unclear."""
        advice = self.recommendation
        if reply := self.last_reply:
            named = {option_named(self.options, name) for name in re.findall(r"\b[B-Z]\b|\bA\b(?! \w)", reply.text)}
            was_reopened = any(slot.kind == "resolution" for slot in self.slots[:-1] if slot.line < reply.line)
            unclear = advice and (named - {None, advice.option} or "?" in reply.text or was_reopened)
            renewed = read_recommendation(self.section, reply.line, reply.end, self.options)
            advice = renewed or (None if unclear else advice)
        return advice if advice and (advice.option or not (self.options or advice.unknown_name)) else None

    @cached_property
    def answer(self) -> Answer:
        if self.objection:
            return Answer("free", self.objection)
        # Rules must not write over the person's own wording.
        return Answer("free", self._input.text) if self.is_reworded else self._input

    @cached_property
    def _input(self) -> Answer:
        reply = self.last_reply
        # Where a Reply has lettered options of its own, a letter could mean either set.
        options = () if reply and re.search(r"^[^\w\n]*A[.)]", reply.text, re.M) else self.options
        return read_answer(self.live_input.source if self.live_input else "", options, self.advice)

    @property
    def is_reworded(self) -> bool:
        """Its Resolution is outdated though the Input, or the choice there, is the same."""
        if not self.outdated or self.objection:
            return False
        if self.live_input and self.outdated.sealed and self.outdated.sealed.was_made_for(self.live_input.source):
            return True
        return self._input.kind == "plain" and self._input.option == self._option_in(self.outdated)

    @property
    def objection(self) -> str:
        """What the person typed below its Resolution."""
        return self.outdated.sealed.below if self.outdated and self.outdated.sealed else ""

    @cached_property
    def state(self) -> State:
        marker = self.heading.marker
        if (marker is Marker.SETTLED and not self.outdated) or (marker is None and self.resolution):
            return "settled"
        if marker is Marker.WORKING:
            return "working"
        return "open" if self.answer.kind == "empty" else "answered"

    @cached_property
    def resolved_option(self) -> Option | None:
        return self._option_in(self.resolution) if self.resolution else None

    def _option_in(self, resolution: Slot) -> Option | None:
        name = leading_name(resolution.text, self.options, strict=True)
        return option_named(self.options, name) if name else None

    @cached_property
    def superseded(self) -> Literal["fork", "answer"] | None:
        marks = supersessions_in(self.resolution.text) if self.resolution else []
        if not marks:
            return None
        return "answer" if all(mark.of_answer for mark in marks) else "fork"

    @property
    def choice(self) -> Option | None:
        """The option that binds, if one does."""
        if self.superseded == "fork":
            return None
        if self.state == "settled" and self.resolution:
            return self.resolved_option
        return self.answer.option

    @property
    def is_unmistakable(self) -> bool:
        """Whether it has a marker and an Input. A bold `Answer:`, which any FAQ has, also needs options or ❗."""
        if not self.heading.marker or not self.live_input:
            return False
        return bool(self.live_input.level or self.options or self.heading.marker is Marker.OPEN)

    @cached_property
    def is_assumed(self) -> bool:
        """It is settled, though the person never said a word in it, nor closed it."""
        if self.state != "settled" or not self.resolution or self.superseded or self.resolution.text == NO_DECISION:
            return False
        return self.answer.kind == "empty"

    @property
    def is_only_ticked(self) -> bool:
        """Its ✅ stands above an Input that decides nothing, or that came after the last Resolution."""
        decisions = [slot for slot in self.slots if slot.kind == "resolution" and not BARE_PLACEHOLDER.match(slot.text)]
        if self.state != "settled" or self.resolution in decisions or not self.live_input:
            return False
        return bool(decisions) or (self.answer.kind != "plain" and not decides(self.answer.text))

    @property
    def is_held(self) -> bool:
        return self.state == "working" and bool(self.slots) and self.slots[-1].kind == "reply"

    @cached_property
    def references(self) -> tuple[Reference, ...]:
        """What its live answer and its recommendation refer to."""
        extents = [(part.line, part.end) for part in (self.recommendation, self.live_input) if part]
        return tuple(
            reference
            for start, end in extents
            for line, text in self.section.prose(start, end)
            for reference in find_references(text, line)
        )

    def cursor(self, plan: PlanLines) -> Cursor:
        if self.live_input:
            return self._cursor_in(self.live_input, plan)
        return Cursor(plan.line_of(self), 0, is_in_slot=False)

    def stops(self, plan: PlanLines) -> list[Stop]:
        at, stops = plan.line_of(self), []
        for slot in self.inputs:
            cursor = self._cursor_in(slot, plan)
            stops.append(Stop(cursor, min(at + slot.line, cursor.line - 1), at + slot.end))
        return stops

    def is_below_comment(self, plan: PlanLines, line: int) -> bool:
        """Whether words on that line of the plan would become part of a comment."""
        return line - 1 - plan.line_of(self) in self.section.comment_lines

    def _cursor_in(self, slot: Slot, plan: PlanLines) -> Cursor:
        """The end of the slot's text; in an empty slot, the blank line below its heading."""
        at, lines = plan.line_of(self), self.section.lines
        written = [line for line in range(slot.body, slot.end) if lines[line].strip()]
        if slot.text:
            written = [line for line in written if line not in self.section.comment_lines]
        if written and (slot.text or written[-1] + 1 == slot.end):
            line = written[-1]
        elif written:
            line = written[-1] + 1
            if line + 1 < slot.end and self.is_below_comment(plan, at + line):
                line += 1
        elif slot.end == slot.body or slot.text:
            ends_file = at + slot.end == plan.line_count and lines[-1] != bare(lines[-1])
            line = slot.body if ends_file and not slot.text else slot.body - 1
        else:
            line = slot.body + 1 if slot.end - slot.body > 2 else slot.body
        return Cursor(at + line, len(bare(plan.line(at + line))))
