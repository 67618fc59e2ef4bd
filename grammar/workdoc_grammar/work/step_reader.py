"""Parses a step from its rows: its number, state, details, checks and evidence."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from workdoc_grammar.dialects.dialect import StepState
from workdoc_grammar.dialects.tools import WORKDOC
from workdoc_grammar.layout.passages import Passage
from workdoc_grammar.layout.row_reader import DETAIL
from workdoc_grammar.layout.rows import Row, row_text
from workdoc_grammar.markdown.inline import without_code
from workdoc_grammar.markdown.normal import normal
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.work.checks import MUST_FAIL, Verify, check_in, check_in_fence
from workdoc_grammar.work.evidence import PLACEHOLDER, Evidence
from workdoc_grammar.work.statuses import Status, heading_without_status, is_status_line, status_columns, status_of
from workdoc_grammar.work.step import Step
from workdoc_grammar.work.step_names import counted_name_in, name_in, usual_name_in

INLINE_VERIFY = pattern(r"(?<=\s)[(—–-]? ?[*_]{0,3}verif(?:y|ication)[*_]{0,3} ?:[*_]{0,3}", re.I)
_CHECKS = ("verify", "verification", "run")


def steps_at(
    rows: Passage, starts_step: Callable[[Row], bool], states: Mapping[str, StepState] = WORKDOC.states
) -> list[Step]:
    groups: list[list[Row]] = []
    is_open = False
    for row in rows:
        if starts_step(row):
            groups.append([row])
            is_open = True
        elif is_open and _belongs(row, groups[-1][0]):
            groups[-1].append(row)
        else:
            is_open = False
    return [_step(group[0], group[1:], rows, states) for group in groups]


def _belongs(row: Row, head: Row) -> bool:
    if head.kind == "heading":
        is_part = row.level > head.level and row.label not in ("approval", "work_record")
        return row.kind != "rule" and (row.kind != "heading" or is_part)
    if row.kind == "verbatim":
        return row.indent > head.indent or not row.follows_blank
    return row.kind in ("item", "text") and (row.indent > head.indent or bool(DETAIL.match(row.text)))


def _step(head: Row, below: Sequence[Row], rows: Passage, states: Mapping[str, StepState]) -> Step:
    fences = tuple(check for row in below if row.code and (check := check_in_fence(row, rows)))
    status = status_of(head, below, rows)
    worded = _without_status(head, rows) if status or head.kind == "heading" else head
    return _read_step(head, worded, tuple(below), fences, states.get(head.box, "pending") if head.box else None, status)


def _without_status(head: Row, rows: Passage) -> Row:
    if head.kind != "table":
        return head._replace(text=heading_without_status(head.text)) if head.kind == "heading" else head
    column = rows.read(status_columns)[head.line]
    return head._replace(text="|".join(cell or " " for at, cell in enumerate(head.cells) if at != column))


@lru_cache(maxsize=4096)  # A keystroke changes one step of its section.
def _read_step(
    head: Row,
    worded: Row,
    below: Sequence[Row],
    fences: Sequence[Verify],
    boxed: StepState | None,
    status: Status | None,
) -> Step:
    number, text = _numbered(worded)
    more, verifies = head.more, []
    if inline := INLINE_VERIFY.search(without_code(whole := f"{text} {more}")):
        check = whole[inline.end() :].strip().removesuffix(")" if inline[0].startswith("(") else "")
        verifies.append(check_in(check, head.line))
        text, more = whole[: inline.start()][: len(text)], whole[len(text) : inline.start()]
    evidence, details = _read_below(below, {each.line: each for each in fences}, verifies)
    is_ticked = "✅" in head.text if head.kind == "heading" else text.startswith("✅")
    state = boxed or (status.state if status else "done" if is_ticked else "pending")
    end = max([head.end, *(row.end for row in below if row.label != "gate" or row.depth > head.depth)])
    text = " ".join(text.replace("✅", "").split() if is_ticked else text.split())
    said = tuple(filter(None, [more, *(row.full_text or row.code for row in details)]))
    prose = " ".join([text, more, *(row.full_text for row in details if not _is_aside(row))])
    step = Step(number, text, state, head, end, tuple(verifies), tuple(evidence), said, more.strip(), prose)
    items = tuple(row.moved(-head.line) for row in details if row.kind == "item" and not is_status_line(row.text))
    return step._replace(status=status and status.span, items=items)


def _is_aside(row: Row) -> bool:
    """What a check expects, or words that a pass has dropped from the step. Neither names a file to change."""
    return bool(DETAIL.match(row.text)) or row.text.startswith("Was: ")


def _read_below(
    rows: Sequence[Row], fences: Mapping[int, Verify], verifies: list[Verify]
) -> tuple[list[Evidence], list[Row]]:
    """Adds to `verifies`, and gives the evidence and the other rows. A bare label has its entries below it."""
    evidence, details = list[Evidence](), list[Row]()
    label, label_depth, is_bare = "", 0, False
    for row in with_details_whole(rows):
        if detail := DETAIL.match(row.full_text):
            label, label_depth, is_bare = normal(detail[1]).casefold(), row.depth, not detail[2]
        elif row.depth <= label_depth and row.kind != "verbatim":
            label = ""
        text = detail[2] if detail else row.full_text
        is_entry = detail or (is_bare and row.kind != "verbatim")
        if label == "evidence" and is_entry:
            evidence += [] if PLACEHOLDER.match(text) else [Evidence(text, row.line, row.end)]
        elif label in _CHECKS and is_entry:
            verifies += [check_in(text, row.line)] if text else []
        elif label in _CHECKS and is_bare and row.code:
            verifies.append(fences.get(row.line) or Verify(row.code, row.line))
        elif row.label != "gate":
            details.append(row)
            if detail and label == "expected":
                verifies[-1:] = expecting(verifies[-1:], text)
    return evidence, details


def expecting(checks: Sequence[Verify], expected: str) -> list[Verify]:
    """The checks above an `Expected:` line."""
    return [each._replace(must_fail=True) if each.command and MUST_FAIL.match(expected) else each for each in checks]


def with_details_whole(rows: Sequence[Row]) -> list[Row]:
    """Wrapping may start a line of a check or a record with a word and a colon, which the rows take for a new entry."""
    joined: list[Row] = []
    for row in rows:
        if joined and _continues_detail(row, above := joined[-1]):
            joined[-1] = above._replace(more=f"{above.more} {row.full_text}".strip(), end=row.end)
        else:
            joined.append(row)
    return joined


def _continues_detail(row: Row, above: Row) -> bool:
    if (above.kind, row.kind) != ("item", "text") or row.line != above.end or row.indent <= above.indent:
        return False
    return bool(DETAIL.match(above.text) and not row.label and not DETAIL.match(row.text))


def number_in_table(row: Row) -> str | None:
    name = name_in(f"{row.cells[0].strip('*_`')}:")
    return name.number if name else None


def _numbered(row: Row) -> tuple[str | None, str]:
    if row.kind == "table":
        return number_in_table(row), row_text(row)
    if row.kind == "heading":
        name = name_in(row.text) or counted_name_in(row.text)
    else:
        name = None if row.number else usual_name_in(row.text)
    if name:
        return name.number, name.rest
    # An id in the text outranks the list's own count.
    own = name_in(row.text) if row.box else None
    is_id = own and (own.kind == "id" or not own.number.isdecimal() or (own.kind == "step" and not row.number))
    return own.number if own and is_id and own.kind != "phase" else row.number, row.text
