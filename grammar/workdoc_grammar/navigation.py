"""Where the next answer goes."""

from workdoc_grammar.dialects.question import Question
from workdoc_grammar.fork import Fork, Slot
from workdoc_grammar.plan import Plan
from workdoc_grammar.text import bare


def answer_position(plan: Plan, fork: Fork, slot: Slot) -> tuple[int, int]:
    """The end of the slot's text; in an empty slot, the blank line below its heading."""
    lines = fork.section.lines
    written = [line for line in range(slot.body, slot.end) if lines[line].strip()]
    if written and (slot.text or written[-1] + 1 == slot.end):
        line = written[-1]
    elif written:
        line = written[-1] + 1
    elif slot.end == slot.body or slot.text:
        ends_file = slot.end == len(lines) and fork is plan.parts[-1].fork and lines[-1] != bare(lines[-1])
        line = slot.body if ends_file and not slot.text else slot.body - 1
    else:
        line = slot.body + 1 if slot.end - slot.body > 2 else slot.body
    line += plan.line_of(fork)
    return line, len(bare(plan.line(line)))


def question_position(plan: Plan, question: Question) -> tuple[int, int]:
    line = question.line if question.slot is None else question.slot
    return line, question.marker.column if question.marker and question.slot is None else len(bare(plan.line(line)))


def neighbouring_input(plan: Plan, line: int, *, backwards: bool, every_slot: bool) -> tuple[int, int] | None:
    """The answer position of the nearest unanswered slot or question after or before `line`, wrapping round."""
    # Each stop's position, the last line from which it lies ahead, and the first from which it lies behind.
    stops = []
    for fork in plan.forks:
        for slot in fork.inputs if every_slot else fork.inputs[-1:] if fork.state == "open" else []:
            position, at = answer_position(plan, fork, slot), plan.line_of(fork)
            stops.append((position, min(at + slot.line, position[0] - 1), at + slot.end))
    for question in plan.work.questions if every_slot else plan.work.open_questions:
        position = question_position(plan, question)
        stops.append((position, position[0] - 1, position[0] + 1))
    stops.sort(reverse=backwards)
    ahead = (position for position, until, since in stops if (since <= line if backwards else line <= until))
    return next(ahead, stops[0][0] if stops else None)
