"""What an outline shows: forks, and steps, gates, approvals and the items of each list."""

from typing import Literal, NamedTuple

from workdoc_grammar.layout.headings import Marker
from workdoc_grammar.layout.labels import CHECKLISTS
from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import is_revised, standing
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.work.items import items_of
from workdoc_grammar.work.regions import Region
from workdoc_lsp.analysis.views.counts import STEP_SIGNS, progress_line

_LONGEST_NAME = 120
_LONGEST_FORK_NAME = 200

EntryKind = Literal["item", "step", "gate", "question", "verdict", "label", "comment"]


class Entry(NamedTuple):
    first: int
    last: int
    name: str
    detail: str
    kind: EntryKind
    children: tuple["Entry", ...] = ()


class WorkSymbols(NamedTuple):
    by_part: dict[int, list[Entry]]
    heading_details: dict[int, str]
    """By line."""


def fork_name(fork: Fork, marker: Marker | None = None) -> str:
    marker = marker or fork.heading.marker
    words = [marker.value] if marker else []
    return " ".join([*words, shorten(fork.label, _LONGEST_FORK_NAME)]).strip() or "(untitled fork)"


def fork_detail(fork: Fork) -> str:
    state = "superseded" if fork.superseded == "fork" else fork.state
    return f"{state}: {fork.choice.label}" if fork.choice else state


def work_symbols(plan: Plan) -> WorkSymbols:
    work = plan.work
    status = standing(plan)
    summaries: dict[str | None, str] = {
        "steps": progress_line(plan) if work.steps else "",
        "approval": "revised" if is_revised(plan) else {"none": "", "changes": "changes requested"}.get(status, status),
    }
    details = {
        region.opener.line: summaries.get(region.label) or _met(region) for region in work.regions if region.opener
    }
    leaves = {}
    for region in work.regions[1:]:
        if region.label in ("steps", "gate", "approval"):
            continue
        for item in items_of(region):
            if item.row != region.opener:
                detail = ("met" if item.is_ticked else "not met") if region.label in CHECKLISTS else ""
                leaves[item.line] = _entry(item.line, item.end, item.text, detail, "item")
    for item, is_assumed in work.decisions:
        if is_assumed and item.line in leaves:
            leaves[item.line] = leaves[item.line]._replace(detail="assumed")
    for step in work.steps:
        state = step.state.replace("_", " ")
        if step.row.kind == "heading":
            details[step.line] = state
        else:
            leaves[step.line] = _entry(step.line, step.end, f"{STEP_SIGNS[step.state]} {step.label}", state, "step")
    approved = "approved" if status == "approved" else "needs approval"
    for gate in work.gates:
        if gate.line in details:
            details[gate.line] = approved
        else:
            leaves[gate.line] = _entry(gate.line, gate.line + 1, f"Approval gate: {gate.text}", approved, "gate")
    asked_on, neighbours = set[int](), list[Entry]()
    for question in work.questions:
        end = min(question.end, plan.starts[plan.index_at(question.line) + 1])
        entry = _entry(question.line, end, f"Input · {question.title}", question.state, "question")
        if question.line in asked_on:
            neighbours.append(entry)
        else:
            leaves[question.line] = entry
        asked_on.add(question.line)
    for approval in work.approvals:
        leaves[approval.line] = _entry(approval.line, approval.end, approval.text, "", "verdict")

    for region in reversed(work.regions):
        if region.is_labelled and (opener := region.opener):
            end = max([opener.end, *(row.end for row in region.rows)])
            children = tuple(leaves.pop(line) for line in range(opener.line, end) if line in leaves)
            label = _entry(opener.line, end, opener.text.rstrip(":"), details[opener.line], "label")
            leaves[opener.line] = label._replace(children=children, last=max([label.last, *(c.last for c in children)]))
    by_part: dict[int, list[Entry]] = {}
    comments = [_entry(each.line, each.end, each.label, each.state, "comment") for each in plan.comments]
    for entry in sorted([*leaves.values(), *neighbours, *comments], key=lambda entry: entry.first):
        by_part.setdefault(plan.index_at(entry.first), []).append(entry)
    return WorkSymbols(by_part, details)


def _entry(line: int, end: int, text: str, detail: str, kind: EntryKind) -> Entry:
    return Entry(line, end - 1, shorten(plain(text[:400]), _LONGEST_NAME) or "(empty)", detail, kind)


def _met(region: Region) -> str:
    items = items_of(region) if region.label in CHECKLISTS else []
    return f"{sum(item.is_ticked for item in items)} of {len(items)} met" if items else ""
