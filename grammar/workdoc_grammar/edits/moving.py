"""Moves a step, renumbers the steps, and updates the references to them."""

import re
from collections.abc import Iterator, Sequence

from workdoc_grammar.edits.guard import same_comments
from workdoc_grammar.edits.revising import protected_lines
from workdoc_grammar.edits.steps import add_gate
from workdoc_grammar.edits.writing import below_comments, replace_columns
from workdoc_grammar.errors import require
from workdoc_grammar.markdown.inline import without_code
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import bare
from workdoc_grammar.plan import Plan
from workdoc_grammar.work.step import Step

_REFERENCE = pattern(r"\b(?:steps?|tasks?)\s+#?\d+(?:(?:,\s+|,?\s+(?:and|or|&)\s+)\d+)*\b(?!\.\d)", re.I)
_OWN_NAME = pattern(r"\W*(step|task) \d+[*_]*[:.]", re.I)


def move_step(
    plan: Plan, step: Step, before: Step | None, *, may_pass_gate: bool, keeps_words: bool = False
) -> tuple[Plan, dict[str, str]]:
    """Moves it above `before`, or to the end. Gives the new number of each step whose number changed.

    With `keeps_words`, references to those steps stay as they are, since finding them is a guess.
    """
    steps = plan.work.steps
    require(step.row.kind != "table" and not step.row.is_yaml, "a step in a table or in front matter cannot be moved")
    require(step.state != "done", f"{step.name} is done, and stays where it is")
    start, end = step.line, _end(plan, step)
    to = before.line if before else _end(plan, steps[-1])
    require(not start < to < end, "a step cannot go inside itself")
    moving = [each for each in steps if start <= each.line < end]
    staying = [each for each in steps if not start <= each.line < end]
    order = [each for each in staying if each.line < to] + moving + [each for each in staying if each.line >= to]
    if order == steps:
        return plan, {}
    for old, new in zip(steps, order, strict=True):
        require(old is new or old.state != "done", f"{old.name} is done, and stays where it is")

    names = _names(steps)
    is_counted = names == [str(number) for number in range(1, len(steps) + 1)]
    renames = {names[steps.index(each)]: name for each, name in zip(order, names, strict=True)} if is_counted else {}
    renames = {old: new for old, new in renames.items() if old != new}
    # Both at once, since headings whose numbers do not rise may not be read as steps.
    after = _reordered(plan, _renumbered(plan, renames), start, end, to)
    require([_gist(each) for each in after.work.steps] == [_gist(each) for each in order])
    after = after if keeps_words else _with_references(after, renames)
    require(_names(after.work.steps) == names or not is_counted)

    held = [new for old, new in zip(order, after.work.steps, strict=True) if plan.work.is_gated(old)]
    gated_on_purpose = {steps[gate.first_step] for gate in plan.work.gates if gate.first_step < len(steps)}
    must_hold = [
        new
        for old, new in zip(order, after.work.steps, strict=True)
        if old in gated_on_purpose or (old in moving and new in held and not may_pass_gate)
    ]
    if must_hold:
        after = add_gate(after, must_hold[0])
    require(len(after.work.gates) >= len(plan.work.gates) and len(after.work.approvals) == len(plan.work.approvals))
    require([fork.answer.text for fork in after.forks] == [fork.answer.text for fork in plan.forks])
    return same_comments(plan, after), renames


def _names(steps: Sequence[Step]) -> list[str]:
    numbered = any(step.number for step in steps)
    return [(step.number or "") if numbered else str(place) for place, step in enumerate(steps, 1)]


def _gist(step: Step) -> object:
    return step.title, step.state, step.details, [each.text for each in step.verifies], len(step.evidence)


def _end(plan: Plan, step: Step) -> int:
    """The line below the step's details, its nested steps, and their comments."""
    end = step.end
    for other in plan.work.steps:
        if other.line > step.line:
            if step.row.kind == "heading" or other.row.indent <= step.row.indent:
                break
            end = other.end
    return below_comments(plan, end)


def _reordered(plan: Plan, renumbered: Plan, start: int, end: int, to: int) -> Plan:
    """Lines `start` up to `end`, moved to `to`, with blank lines between steps if the list has them."""
    lines = [bare(renumbered.line(line)) + plan.newline for line in range(plan.line_count)]
    block, heads = lines[start:end], [step.line for step in plan.work.steps]
    is_loose = all(not lines[line - 1].strip() for line in heads[1:])
    # A comment needs a blank line below it.
    if to in heads:
        block += [plan.newline] if is_loose or plan.comment_at(end - 1) else []
    elif is_loose or plan.comment_at(to - 1):
        block.insert(0, plan.newline)
    if end < len(lines) and not lines[end].strip():
        if not lines[start - 1].strip() or (end + 1 in heads and not is_loose):
            end += 1
    elif end == len(lines) and not lines[start - 1].strip():
        start -= 1
    if to < start:
        return plan.with_text("".join([*lines[:to], *block, *lines[to:start], *lines[end:]]))
    return plan.with_text("".join([*lines[:start], *lines[end:to], *block, *lines[to:]]))


def _renumbered(plan: Plan, renames: dict[str, str]) -> Plan:
    steps = plan.work.steps
    for step in steps:
        # In a list of ones, and with no numbers at all, a step's number is its position, so nothing is rewritten.
        written = re.search(r"\d+", plan.line(step.line))
        is_written = step.number and written and written[0] == step.number and step.row.number in (None, step.number)
        if written and is_written and step.number in renames and len({each.row.number for each in steps} - {None}) != 1:
            plan = replace_columns(plan, step.line, written.span(), renames[step.number])
    return plan


def references(plan: Plan) -> Iterator[tuple[int, re.Match[str]]]:
    """Words that seem to name a step, with their lines. None is in the person's answers or the record of the work."""
    kept = {line for start, end, _ in protected_lines(plan) for line in range(start, end)}
    own_numbers = {step.line for step in plan.work.steps if re.match(r"\W*(?:step|task)\b", step.row.text, re.I)}
    # Where each task has its own Step 1, only a gate means a task by that word.
    parts = (name for step in plan.work.steps for detail in step.details if (name := _OWN_NAME.match(detail)))
    words_for_parts, gates = {name[1].casefold() for name in parts}, {gate.line for gate in plan.work.gates}
    for line in range(plan.line_count):
        found = list(_REFERENCE.finditer(without_code(plan.shown_line(line)))) if line not in kept else []
        for reference in found[1:] if line in own_numbers else found:
            if line in gates or reference[0][:4].casefold() not in words_for_parts:
                yield line, reference


def _with_references(plan: Plan, renames: dict[str, str]) -> Plan:
    for line, reference in reversed(list(references(plan))):
        words = re.sub(r"\d+", lambda number: renames.get(number[0], number[0]), reference[0])
        if words != reference[0]:
            plan = replace_columns(plan, line, reference.span(), words)
    return plan
