"""Where the next answer goes."""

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


def neighbouring_input(plan: Plan, line: int, *, backwards: bool, every_slot: bool) -> tuple[int, int] | None:
    """The answer position of the nearest unanswered slot after or before `line`, wrapping round."""
    stops = [
        (plan.line_of(fork), fork, slot)
        for fork in plan.forks
        for slot in (fork.inputs if every_slot else fork.inputs[-1:] if fork.state == "open" else [])
    ]
    if backwards:
        stops.reverse()
        ahead = (stop for stop in stops if stop[0] + stop[2].end <= line)
    else:
        ahead = (
            stop for stop in stops if stop[0] + stop[2].line >= line and answer_position(plan, *stop[1:])[0] > line
        )
    stop = next(ahead, stops[0] if stops else None)
    return answer_position(plan, *stop[1:]) if stop else None
