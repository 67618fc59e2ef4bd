"""Replaces text on an agent's behalf, and refuses to touch the person's words or the record of the work."""

from collections import Counter
from collections.abc import Callable, Iterator
from os.path import commonprefix

from workdoc_grammar.edits.guard import same_comments
from workdoc_grammar.edits.writing import cut_span, printable, replace_span
from workdoc_grammar.errors import RefusedError, require
from workdoc_grammar.layout.pieces import pieces_of
from workdoc_grammar.markdown.text import Span, bare, content_end, locator, sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.recognition import declared
from workdoc_grammar.queries.search import text_in


def revise(plan: Plan, span: Span, text: str) -> Plan:
    span, text = narrowed(plan, span, printable(text).replace("\r\n", "\n"))
    if span[:2] == span[2:] and not text:
        return plan
    if touched := _protected_in(plan, span, text):
        raise RefusedError(f"that would change {touched}, which stays as it is")
    is_whole_line = not text and not plan.line(span.line)[: span.column].strip(" \t-*+") and span.end_column
    is_whole_line = is_whole_line and not plan.line(span.end_line)[span.end_column :].strip()
    after = cut_span(plan, span._replace(column=0)) if is_whole_line else replace_span(plan, span, text)
    for what, reading in _KEPT.items():
        require(reading(plan) == reading(after), f"that would change {what}")
    _require_gates(plan, after)
    for old, new in zip(plan.forks, after.forks, strict=True):
        same_choice = (old.answer.option and old.answer.option.text) == (new.answer.option and new.answer.option.text)
        require(same_choice or old.state == "settled", f"that would change what the human chose in {old.name}")
    return same_comments(plan, after)


def narrowed(plan: Plan, span: Span, text: str) -> tuple[Span, str]:
    """Trims the span and the text to the part that differs. The rest was quoted only to find the place."""
    old = text_in(plan, span)
    head = len(commonprefix([old, text]))  # noqa: RUF071 - characters, not a path
    tail = len(commonprefix([old[head:][::-1], text[head:][::-1]]))  # noqa: RUF071
    position = locator((" " * span.column + old).split("\n"))
    inner = Span(*position(span.column + head), *position(span.column + len(old) - tail))
    return inner.moved(span.line), text[head : len(text) - tail]


def _protected_in(plan: Plan, span: Span, text: str) -> str | None:
    first, last = span.line, span.end_line
    # A line that it only borders on is not touched.
    if span.column >= len(bare(plan.line(first))) and (first < last or text.startswith("\n")):
        first += 1
    if not span.end_column and (span.line < last or text.endswith("\n")):
        last -= 1
    for start, end, what in protected_lines(plan):
        if start <= last and first < end:
            return what
    return None


def protected_lines(plan: Plan) -> Iterator[tuple[int, int, str]]:
    """Ranges of lines that no agent may rewrite, each with what it is."""
    for fork in plan.forks:
        at = plan.line_of(fork)
        for slot in fork.slots:
            what = "an Input" if slot.kind == "input" else f"a {sentence_case(slot.kind)}"
            yield at + slot.line, at + content_end(fork.section.lines, slot.body, slot.end), f"{what} of {fork.name}"
        for piece in pieces_of(fork.section):
            if piece.start >= fork.notes_start:
                yield at + piece.start, at + piece.end, "a note between the forks"
    for step in plan.work.steps:
        yield from ((evidence.line, evidence.line + 1, "evidence") for evidence in step.evidence)
        if step.state == "done":
            yield step.line, step.end, f"{step.name}, which is done"
    for region in plan.work.named("approval"):
        if region.opener:
            yield region.opener.line, max(row.end for row in [region.opener, *region.rows]), "the Approval section"


def _forks(plan: Plan) -> object:
    return [
        (
            fork.number,
            fork.heading.marker,
            fork.state,
            fork.choice and fork.choice.letter,
            [s.source.strip() for s in fork.slots],
        )
        for fork in plan.forks
    ]


def _boxes(plan: Plan) -> object:
    """What a revision must keep of the checkboxes: every mark, and the text of each ticked item."""
    rows = [row for row in plan.work.rows if row.box not in (None, " ")]
    begun = Counter(step.state for step in plan.work.steps if step.state != "pending")
    return sorted((row.box, row.text if row.is_ticked else "") for row in rows), begun


def _record(plan: Plan) -> object:
    proved = [step for step in plan.work.steps if step.evidence or step.state == "done"]
    return [
        (
            [evidence.text for evidence in step.evidence],
            step.state == "done" and (step.text, step.details),
            not step.failures and [verify.text for verify in step.verifies],
        )
        for step in proved
    ]


def _answers(plan: Plan) -> object:
    return sorted(
        (each.state, each.answer.text) for each in plan.work.questions if each.is_answered or each.answer.text
    )


def _hidden(plan: Plan) -> object:
    blocks = [block for part in plan.parts for block in part.section.blocks]
    dismissed = sorted(code for part in plan.parts for _, code in part.section.ignores)
    return sum(not block.closed for block in blocks), dismissed, declared(plan)


_KEPT: dict[str, Callable[[Plan], object]] = {
    "what can be read of the plan, or what is checked in it": _hidden,
    "a fork's state, Input or Resolution, or add or remove a fork": _forks,
    "the state of a box": _boxes,
    "evidence, a step that is done, or a check that has passed": _record,
    "the human's answer to a question": _answers,
    "the Approval section": lambda plan: [(entry.text, entry.response) for entry in plan.work.approvals],
}


def _require_gates(before: Plan, after: Plan) -> None:
    old, new = before.work, after.work
    free = {step.text for step in old.steps if not old.is_gated(step)}
    held = {step.text for step in old.steps} - free
    let_go = [step for step in new.steps if not new.is_gated(step) and step.text in held]
    is_any_held = not held or any(map(new.is_gated, new.steps))
    require(len(old.gates) <= len(new.gates) and not let_go and is_any_held, "that would remove an approval gate")
