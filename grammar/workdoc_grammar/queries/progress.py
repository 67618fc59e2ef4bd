"""Which lines of a plan are progress or verdicts, and so no part of what it says."""

from itertools import takewhile

from workdoc_grammar.layout.labels import Label
from workdoc_grammar.layout.row_reader import DETAIL
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.plan import Plan

PROGRESS: tuple[Label, ...] = ("facts", "unknowns", "next_action")
TODO_STATUS = pattern(r"(?:\s+|\s*- )status:")


def progress_lines(plan: Plan) -> set[int]:
    work, lines = plan.work, set[int]()
    evidence: Row | None = None
    for row in work.rows if work.steps else ():
        if (detail := DETAIL.match(row.full_text)) and work.step_at(row.line):
            evidence = row if detail[1].casefold() == "evidence" else None
        elif evidence and (row.kind == "heading" or row.indent <= evidence.indent):
            evidence = None
        if evidence:
            lines.update(line for line in range(row.line, row.end) if line == row.line or not _is_lazy(plan, row, line))
    for approval in work.approvals:
        # A refusal that was typed counts as words of the plan, so that one added above the approval is not missed.
        if approval.digest or approval.verdict == "approved":
            lines.update(approval.lines)
    for region in work.regions:
        if region.opener and region.label in PROGRESS:
            # A gate or a sub-section is no note of progress, wherever it stands.
            notes = takewhile(lambda row: row.kind != "heading" and row.label != "gate", region.rows)
            if region.opener.after_label:  # Its value is on its line, so a list at the margin is something else.
                notes = takewhile(lambda row: row.kind != "item" or row.indent > 0, notes)
            lines.update(line for row in [region.opener, *notes] for line in range(row.line, row.end))
        elif region.opener and region.opener.text.strip("*_: ").casefold() == "approval":
            lines.update(range(region.opener.line, region.opener.end))
    return lines


def _is_lazy(plan: Plan, row: Row, line: int) -> bool:
    """A formatter indents what it wraps in a list, so a line that is no deeper than its bullet was typed there."""
    return row.kind == "item" and not row.is_framed and not plan.line(line)[: row.indent + 1].isspace()
