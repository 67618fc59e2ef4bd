"""Lists the statements that bind a plan: Resolutions, plain answers, invariants, decisions and file lists."""

from typing import Literal, NamedTuple

from workdoc_grammar.layout.sections import blocks_between
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.markdown.text import content_end, joined, one_line, sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.fork import NO_DECISION, Fork, Slot
from workdoc_grammar.threads.supersession import is_superseded
from workdoc_grammar.work.file_entries import FileEntry
from workdoc_grammar.work.step import Step

_OF_ANSWER = "'s answer"
_OF_EARLIER_PLAN = "The decision in `"


class Statement(NamedTuple):
    """Something that a plan states, which another statement can contradict."""

    kind: Literal["resolution", "answer", "invariant", "decision", "file", "step", "note", "text"]
    label: str
    """How a contradiction's fork names it: `Fork 2`, `Fork 2's answer`, `The invariant`."""
    text: str
    line: int
    end: int
    fork: Fork | None = None


def _binding_resolution(fork: Fork) -> Slot | None:
    slot = fork.resolution
    binds = slot and fork.state == "settled" and fork.superseded != "fork" and slot.text != NO_DECISION
    return slot if binds else None


def decided_in(fork: Fork) -> str | None:
    """The text of the fork's binding Resolution or plain answer, if it has one."""
    if slot := _binding_resolution(fork):
        return slot.text
    return plain_resolution(fork) if fork.answer.kind == "plain" and not fork.superseded else None


def resolution_statement(plan: Plan, fork: Fork) -> Statement | None:
    if not (slot := _binding_resolution(fork)):
        return None
    return Statement("resolution", sentence_case(fork.name), slot.text, *slot_extent(plan, fork, slot), fork)


def answer_statement(plan: Plan, fork: Fork) -> Statement | None:
    """A plain answer, spelled out as the option or recommendation that it picks."""
    if fork.answer.kind != "plain" or fork.superseded or not fork.live_input:
        return None
    place = slot_extent(plan, fork, fork.live_input)
    return Statement("answer", answer_label(fork), plain_resolution(fork), *place, fork)


def answer_label(fork: Fork) -> str:
    return sentence_case(fork.name) + _OF_ANSWER


def plain_resolution(fork: Fork) -> str:
    """What a plain answer decides, in the form of a Resolution."""
    if option := fork.answer.option:
        return f"**{option.label}.** {option.in_full}".rstrip()
    return fork.advice.text if fork.advice else ""


def slot_extent(plan: Plan, fork: Fork, slot: Slot) -> tuple[int, int]:
    """The document's lines that hold the slot's text."""
    lines, at = fork.section.lines, plan.line_of(fork)
    end = content_end(lines, slot.body, slot.end)
    return at + next((line for line in range(slot.body, end) if lines[line].strip()), slot.line), at + end


def fork_statements(plan: Plan) -> list[Statement]:
    """One for each fork that has decided something: its Resolution, or else its plain answer."""
    found = (resolution_statement(plan, fork) or answer_statement(plan, fork) for fork in plan.forks)
    return [statement for statement in found if statement]


def binding_statements(plan: Plan) -> list[Statement]:
    work = plan.work
    recorded = [Statement("invariant", "The invariant", *item[:3]) for item in work.items("invariants")]
    recorded += [Statement("decision", "The decision", *decision.item[:3]) for decision in work.decisions]
    recorded += dict.fromkeys(map(file_statement, work.files))
    live = [statement for statement in recorded if not is_superseded(statement.text)]
    return fork_statements(plan) + [statement for statement in live if not statement.text.startswith("~~")]


def file_statement(file: FileEntry) -> Statement:
    label = f"The list of files to {'change' if file.changes else 'leave'}"
    return Statement("file", label, file.text, file.line, file.end)


def step_statement(step: Step) -> Statement:
    return Statement("step", f"Step {step.number}" if step.number else "The step", step.text, step.line, step.line + 1)


def step_statements(plan: Plan) -> list[Statement]:
    """The steps that are neither skipped nor superseded."""
    return [step_statement(step) for step in plan.work.unskipped_steps if not is_superseded(step.text)]


class Side(NamedTuple):
    """One of the statements that a contradiction's fork quotes."""

    label: str
    quote: str

    @property
    def is_answer(self) -> bool:
        return self.label != self.place

    @property
    def place(self) -> str:
        """The same for an answer and for the Resolution that it becomes."""
        return self.label.removesuffix(_OF_ANSWER)

    @property
    def earlier_plan(self) -> str | None:
        """The name of the plan that it is from, if that is another."""
        return self.label[len(_OF_EARLIER_PLAN) : -1] if self.label.startswith(_OF_EARLIER_PLAN) else None

    def is_of(self, statement: Statement) -> bool:
        return self.place == side_of(statement).place and comparable(self.quote) in comparable(statement.text)


def earlier_side(plan_name: str, quote: str) -> Side:
    """Its label has no fork's number, which would be read as one of this plan's."""
    return Side(f"{_OF_EARLIER_PLAN}{plan_name}`", quote)


def is_answer_of(answer: Side, other: Side) -> bool:
    """Whether the two are one fork's answer and its Resolution."""
    return answer.is_answer and answer.place == other.label


def side_of(statement: Statement) -> Side:
    return Side(statement.label, statement.text)


def quoted_sides(fork: Fork) -> list[Side]:
    """The sides of a contradiction's fork, each written `> **Label:** quote`. Other forks have none."""
    sides = []
    for block in blocks_between(fork.section, 0, fork.slots[0].line if fork.slots else fork.end):
        if block.kind == "quote" and block.start not in fork.section.comment_lines:
            text = joined([line.lstrip(" >") for line in fork.section.lines[block.start : block.end]])
            label, separator, quote = text.partition(":** ")
            if separator and label.startswith("**"):
                sides.append(Side(label[2:], one_line(quote)))
    return sides if len(sides) > 1 else []
