"""The document outline: forks, steps, gates, approvals and the items of each list."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from workdoc_grammar.layout.headings import Marker
from workdoc_grammar.layout.labels import CHECKLISTS
from workdoc_grammar.layout.passages import Passage, Run, as_runs, reread
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import is_revised, standing
from workdoc_grammar.threads.comments import Comment
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.questions.question import Question
from workdoc_grammar.work.decisions import Decision
from workdoc_grammar.work.items import Item, items_of, read_items
from workdoc_grammar.work.regions import Region
from workdoc_grammar.work.step import Step
from workdoc_lsp.gate.progress import STEP_SIGNS, progress_line

_LONGEST_NAME = 120
_LONGEST_FORK_NAME = 200

EntryKind = Literal["fork", "item", "step", "gate", "question", "verdict", "label", "comment", "heading"]
_NO_LISTS = ("steps", "gate", "approval")


class OutlineEntry(NamedTuple):
    """One symbol in the outline."""

    line: int
    last: int
    name: str
    detail: str
    kind: EntryKind
    children: tuple["OutlineEntry", ...] = ()

    def moved(self, by: int) -> "OutlineEntry":
        return self._replace(line=self.line + by, last=self.last + by)


class PartSymbols(NamedTuple):
    """The outline entries of one part of a plan, with that part's positions."""

    entries: tuple[OutlineEntry, ...]
    heading_detail: str


def fork_name(fork: Fork, marker: Marker | None = None) -> str:
    marker = marker or fork.heading.marker
    words = [marker.value] if marker else []
    return " ".join([*words, shorten(fork.label, _LONGEST_FORK_NAME)]).strip() or "(untitled fork)"


def fork_detail(fork: Fork) -> str:
    state = "superseded" if fork.superseded == "fork" else fork.state
    return f"{state}: {fork.choice.label}" if fork.choice else state


def fork_entry(fork: Fork, *, is_in_hand: bool) -> OutlineEntry:
    """The fork's entry, with a child for each Input. `is_in_hand` says that a pass is working on it."""
    last = fork.section.last_written if fork.rule is None else fork.rule
    name = f"Input · {shorten(fork.label, 80)}"
    inputs = tuple(
        OutlineEntry(slot.line, min(slot.end - 1, last), name, shorten(slot.text, 40) or "empty", "question")
        for slot in fork.inputs
    )
    if is_in_hand:
        return OutlineEntry(0, last, fork_name(fork, Marker.WORKING), "working", "fork", inputs)
    return OutlineEntry(0, last, fork_name(fork), fork_detail(fork), "fork", inputs)


def work_symbols(plan: Plan) -> dict[int, PartSymbols]:
    """The entries other than forks, by the index of their part. An unchanged part gets the same object as before."""
    work, status = plan.work, standing(plan)
    approved = "approved" if status == "approved" else "needs approval"
    summaries: dict[str | None, str] = {
        "steps": progress_line(plan) if work.step_runs else "",
        "approval": "revised" if is_revised(plan) else {"none": "", "changes": "changes requested"}.get(status, status),
    }
    # Of two entries on one line, the later counts.
    runs: list[Run[OutlineEntry]] = []
    for region in work.regions[1:]:
        first, items = region.passages[0], [] if region.label in _NO_LISTS else region.runs(read_items)
        runs += first.runs(_opener, region.head, summaries.get(region.label) or _met(region))
        runs += reread(items, _items, region.head)
    runs += reread(work.decision_runs, _assumed) + reread(work.step_runs, _steps)
    runs += as_runs(
        [_entry(line, line + 1, f"Approval gate: {text}", approved, "gate") for line, text in work.gate_wordings]
    )
    runs += reread(work.question_runs, _questions)
    runs += as_runs([_entry(each.line, each.end, each.text, "", "verdict") for each in work.approvals])
    runs += reread(plan.comment_runs, _comments)
    parts = plan.parts
    return {
        index: parts[index].rows.read(_arranged, own, parts[index].size) for index, own in plan.by_part(runs).items()
    }


def _opener(rows: Sequence[Row], opener: Row, detail: str) -> list[OutlineEntry]:
    if opener.kind == "heading":
        return [OutlineEntry(opener.line, opener.line, "", detail, "heading")]
    return [_entry(opener.line, max(row.end for row in [opener, *rows]), opener.text.rstrip(":"), detail, "label")]


def _items(items: Sequence[Item], opener: Row) -> list[OutlineEntry]:
    details = ("not met", "met") if opener.label in CHECKLISTS else ("", "")
    return [
        _entry(item.line, item.end, item.text, details[item.is_ticked], "item") for item in items if item.row != opener
    ]


def _assumed(decisions: Sequence[Decision]) -> list[OutlineEntry]:
    items = [item for item, is_assumed in decisions if is_assumed and not item.row.label]
    return [_entry(item.line, item.end, item.text, "assumed", "item") for item in items]


def _steps(steps: Sequence[Step]) -> list[OutlineEntry]:
    entries = []
    for step in steps:
        kind: EntryKind = "heading" if step.row.kind == "heading" else "step"
        name = f"{STEP_SIGNS[step.state]} {step.label}"
        entries.append(_entry(step.line, step.end, name, step.state.replace("_", " "), kind))
    return entries


def _questions(questions: Sequence[Question]) -> list[OutlineEntry]:
    return [_entry(each.line, each.end, f"Input · {each.title}", each.state, "question") for each in questions]


def _comments(comments: Sequence[Comment]) -> list[OutlineEntry]:
    return [_entry(each.line, each.end, each.label, each.state, "comment") for each in comments]


def _arranged(rows: Passage, entries: Sequence[OutlineEntry], size: int) -> PartSymbols:
    """Nests entries under their labels. A heading has a symbol anyway, and takes only its detail from here."""
    details: dict[int, str] = {}
    leaves: dict[int, OutlineEntry] = {}
    labels, beside = [], []
    for entry in entries:
        entry = entry if entry.last < size else entry._replace(last=size - 1)
        is_second_question = entry.kind == "question" and entry.line in leaves and leaves[entry.line].kind == "question"
        if entry.kind == "heading" or (entry.kind == "gate" and entry.line in details):
            details[entry.line] = entry.detail
        elif entry.kind == "label":
            labels.append(entry)
        elif entry.kind == "comment" or is_second_question:
            beside.append(entry)
        else:
            leaves[entry.line] = entry
    for label in reversed(labels):
        children = tuple(leaves.pop(line) for line in range(label.line, label.last + 1) if line in leaves)
        leaves[label.line] = label._replace(children=children, last=max(each.last for each in [label, *children]))
    return PartSymbols(tuple(sorted([*leaves.values(), *beside], key=lambda entry: entry.line)), details.get(0, ""))


def _entry(line: int, end: int, text: str, detail: str, kind: EntryKind) -> OutlineEntry:
    return OutlineEntry(line, end - 1, _name(text[:400]), detail, kind)


@lru_cache(maxsize=16384)  # A keystroke changes one entry of its section.
def _name(text: str) -> str:
    return shorten(plain(text), _LONGEST_NAME) or "(empty)"


def _met(region: Region) -> str:
    items = items_of(region) if region.label in CHECKLISTS else []
    return f"{sum(item.is_ticked for item in items)} of {len(items)} met" if items else ""
