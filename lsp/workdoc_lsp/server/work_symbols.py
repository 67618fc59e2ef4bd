"""What the outline shows of the work: steps, gates, approvals and the items of each list."""

from typing import NamedTuple

from lsprotocol.types import SymbolKind

from workdoc_grammar.approval import standing
from workdoc_grammar.inline import plain
from workdoc_grammar.plan import Plan
from workdoc_grammar.text import shorten
from workdoc_grammar.work.items import items_of
from workdoc_grammar.work.regions import Region
from workdoc_lsp.rules.overview import STEP_SIGNS, progress_line

_LONGEST_NAME = 120
_CHECKLISTS = ("evidence_needed", "human_checkpoint")


class Entry(NamedTuple):
    first: int
    last: int
    name: str
    detail: str
    kind: SymbolKind
    children: tuple["Entry", ...] = ()


class WorkSymbols(NamedTuple):
    by_part: dict[int, list[Entry]]
    heading_details: dict[int, str]
    """By line."""


def work_symbols(plan: Plan) -> WorkSymbols:
    work = plan.work
    status = standing(plan)
    summaries: dict[str | None, str] = {
        "steps": progress_line(plan) if work.steps else "",
        "approval": {"none": "", "changes": "changes requested"}.get(status, status),
    }
    details = {
        region.opener.line: summaries.get(region.key) or _met(region) for region in work.regions if region.opener
    }
    leaves = {}
    for region in work.regions[1:]:
        for item in items_of(region) if region.key not in ("steps", "gate", "approval") else ():
            if item.row is not region.opener:
                detail = ("met" if item.is_ticked else "not met") if region.key in _CHECKLISTS else ""
                leaves[item.line] = _entry(item.line, item.end, item.text, detail, SymbolKind.Constant)
    for item, is_assumed in work.decisions:
        if is_assumed and item.line in leaves:
            leaves[item.line] = leaves[item.line]._replace(detail="assumed")
    for step in work.steps:
        state = step.state.replace("_", " ")
        if step.row.kind == "heading":
            details[step.line] = state
        else:
            leaves[step.line] = _entry(
                step.line, step.end, f"{STEP_SIGNS[step.state]} {step.label}", state, SymbolKind.Method
            )
    approved = "approved" if status == "approved" else "needs approval"
    for gate in work.gates:
        if gate.line in details:
            details[gate.line] = approved
        else:
            leaves[gate.line] = _entry(
                gate.line, gate.line + 1, f"Approval gate: {gate.text}", approved, SymbolKind.Key
            )
    for question in work.questions:
        end = min(question.end, plan.starts[plan.index_at(question.line) + 1])
        leaves[question.line] = _entry(
            question.line, end, f"Input · {question.title}", question.state, SymbolKind.Field
        )
    for approval in work.approvals:
        leaves[approval.line] = _entry(approval.line, approval.end, approval.text, "", SymbolKind.Event)

    for region in reversed(work.regions):
        if region.is_labelled and (opener := region.opener):
            end = max([opener.end, *(row.end for row in region.rows)])
            children = tuple(leaves.pop(line) for line in range(opener.line, end) if line in leaves)
            label = _entry(opener.line, end, opener.text.rstrip(":"), details[opener.line], SymbolKind.String)
            leaves[opener.line] = label._replace(children=children, last=max([label.last, *(c.last for c in children)]))
    by_part: dict[int, list[Entry]] = {}
    for line in sorted(leaves):
        by_part.setdefault(plan.index_at(line), []).append(leaves[line])
    return WorkSymbols(by_part, details)


def _entry(line: int, end: int, text: str, detail: str, kind: SymbolKind) -> Entry:
    return Entry(line, end - 1, shorten(plain(text[:400]), _LONGEST_NAME) or "(empty)", detail, kind)


def _met(region: Region) -> str:
    items = items_of(region) if region.key in _CHECKLISTS else []
    return f"{sum(item.is_ticked for item in items)} of {len(items)} met" if items else ""
