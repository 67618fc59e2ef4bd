"""Parses a plan's own checks: the commands, and the checks by hand, under a heading such as Verification."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from workdoc_grammar.languages.words import ANY
from workdoc_grammar.layout.passages import Passage, Placed, as_one
from workdoc_grammar.layout.row_reader import DETAIL
from workdoc_grammar.layout.rows import Row, row_text
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.work.checks import Verify, check_in, check_in_fence
from workdoc_grammar.work.evidence import PLACEHOLDER, Evidence
from workdoc_grammar.work.items import NOTHING
from workdoc_grammar.work.step import Step
from workdoc_grammar.work.step_reader import expecting, with_details_whole

_NAME = pattern(rf"[\d ]*(?:{ANY.verification}|{ANY.criteria})(?: for .*| \w+ \d+)?")
# As "Phase 1 exit criteria", whereas "Phase 5: Acceptance tests" is a phase.
_OF_A_PHASE = pattern(rf"[\W_]*{ANY.phase} [\d.]*\d {ANY.criteria}[\W_]*", re.I)
_LONGEST_NAME = 60


def read_plan_checks(passages: Sequence[Placed], is_in_step: Callable[[int], object]) -> list[Step]:
    """Each is a `Step` with one check, numbered V1, V2 and so on."""
    checks: list[Step] = []
    end = 0
    for index, placed in enumerate(passages):
        for opener in placed.found(_openers):
            if opener.line >= end and not is_in_step(opener.line):
                deeper = takewhile(lambda each: _is_below(each, opener), passages[index + 1 :])  # noqa: B023
                whole = as_one([placed, *deeper])
                found = whole.found(_checks_under, opener.line - whole.start)
                checks += [each for each in found if not is_in_step(each.line)]
                end = max([opener.end, *(each.end for each in found)])
    return [each._replace(number=f"V{number}") for number, each in enumerate(checks, 1)]


def _is_below(placed: Placed, opener: Row) -> bool:
    return opener.kind == "heading" and bool(placed.passage) and placed.passage[0].level > opener.level > 1


def names_checks(row: Row) -> bool:
    """Whether it is a heading or a label such as Verification, or Acceptance criteria."""
    is_label = row.kind in ("text", "item") and not (row.more or row.box) and (row.leads_in or row.text[:2] == "**")
    may_name = (row.kind == "heading" or is_label) and len(row.text) < _LONGEST_NAME
    name = row.text.partition("(")[0]
    return may_name and bool(_NAME.fullmatch(comparable(name)) or _OF_A_PHASE.fullmatch(name))


def _openers(rows: Passage) -> list[Row]:
    return [row for row in rows if row.kind != "item" and not row.indent and names_checks(row)]


def _checks_under(rows: Passage, line: int) -> list[Step]:
    opener, *below = (row for row in rows if row.line >= line)
    own = with_details_whole(list(takewhile(lambda row: not _ends(opener, row), below)))
    checks: list[Step] = []
    for row, verify in _entries([row for row in own if row.label != "gate"], rows):
        detail = DETAIL.match(row.full_text)
        label = detail[1].casefold() if detail else ""
        if verify:
            checks.append(Step(None, verify.name, "pending", row, row.end, (verify,), is_plan_check=True))
        elif checks and (detail or row.indent > checks[-1].row.indent or row.kind == checks[-1].row.kind == "table"):
            last = checks[-1]._replace(end=row.end)
            if detail and label == "evidence" and not PLACEHOLDER.match(detail[2]):
                last = last._replace(evidence=(*last.evidence, Evidence(detail[2], row.line, row.end)))
            elif detail and label == "expected":
                last = last._replace(verifies=tuple(expecting(last.verifies, detail[2])))
            checks[-1] = last
    return checks


def _ends(opener: Row, row: Row) -> bool:
    if row.label not in (None, "gate"):
        return True
    if opener.kind == "heading":
        return row.kind == "heading" and row.level <= opener.level
    return row.kind in ("heading", "rule") or (row.kind == "text" and not row.indent and not DETAIL.match(row.text))


def _entries(own: Sequence[Row], rows: Passage) -> Iterator[tuple[Row, Verify | None]]:
    """Each row, with the check that it starts. Words that lead up to a check, or explain one, start none."""
    inside: Row | None = None
    for index, row in enumerate(own):
        above, below = own[index - 1] if index else None, own[index + 1] if index + 1 < len(own) else None
        detail = DETAIL.match(row.full_text)
        verify = None
        if row.kind == "verbatim":
            is_output = above and (label := DETAIL.match(above.text)) and label[1].casefold() == "expected"
            verify = None if is_output else check_in_fence(row, rows)
        elif row.kind == "table" and not (above and above.kind == "table"):
            table = takewhile(lambda each: each.kind == "table", own[index:])
            verify = Verify("; ".join(row_text(each) for each in table if not each.is_header), row.line)
        elif row.kind in ("item", "text") and not (detail and detail[1].casefold() in ("evidence", "expected")):
            verify = check_in(detail[2] if detail else row.full_text, row.line)
            leads_in = row.full_text.rstrip("*_").endswith(":") and below and below.kind != "heading"
            is_detail = inside and row.indent > inside.indent
            if not verify.command and (leads_in or is_detail or NOTHING.match(verify.text)):
                verify = None
        if verify and not (inside and row.indent > inside.indent):
            inside = row
        yield row, verify
