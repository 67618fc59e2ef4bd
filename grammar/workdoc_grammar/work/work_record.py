"""Parses the Work record section: the start and acceptance of the work, and evidence that has no other place."""

from collections.abc import Sequence
from typing import NamedTuple

from workdoc_grammar.layout.row_reader import DETAIL
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.work.acceptance import ACCEPTED, Acceptance, read_acceptance
from workdoc_grammar.work.evidence import Evidence
from workdoc_grammar.work.regions import Region
from workdoc_grammar.work.start import BEGAN, Start, read_start
from workdoc_grammar.work.step_reader import with_details_whole


class WorkRecord(NamedTuple):
    """The records under the heading "Work record"."""

    start: Start | None
    acceptance: Acceptance | None
    evidence: list[Evidence]
    lines: list[int]
    """Those of the heading and the records. Any other there is text of the plan."""


def read_work_record(regions: Sequence[Region]) -> WorkRecord:
    start, acceptance, evidence, own = None, None, list[Evidence](), list[Row]()
    for region in regions:
        own += [region.opener] if region.opener and not region.opener.after_label else []
        paragraph: list[Row] = []
        for row in with_details_whole(region.rows):
            detail = DETAIL.match(row.full_text)
            if detail and detail[1].casefold() == "evidence":
                evidence.append(Evidence(detail[2], row.line, row.end))
                own.append(row)
            paragraph = [*paragraph, row] if paragraph and paragraph[-1].end == row.line else [row]
            text = " ".join(each.full_text for each in paragraph)
            began, accepted = BEGAN.fullmatch(text), ACCEPTED.fullmatch(text)
            start = read_start(began) if began else start
            acceptance = read_acceptance(accepted) if accepted else acceptance
            own += paragraph if began or accepted else []
    return WorkRecord(start, acceptance, evidence, [line for row in own for line in range(row.line, row.end)])
