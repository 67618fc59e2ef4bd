"""Approval gates, and the verdicts that the human recorded."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import Literal, NamedTuple

from workdoc_grammar.work.regions import Region
from workdoc_grammar.work.rows import Row
from workdoc_grammar.work.step import Step

Verdict = Literal["approved", "changes", "rejected"]
VERDICT_WORDS: dict[Verdict, str] = {"approved": "Approved", "changes": "Changes requested", "rejected": "Rejected"}

_PLACE = re.compile(r"(?:\b(?P<after>after)\s+)?\bsteps?\s+#?(?P<number>T?[0-9]+(?:\.[0-9]+)*)", re.I)
_NO_GATE = re.compile(r"[\W_]*(?:none|no|n/a|not (?:needed|required))(?: needed| required)?[\W_]*$", re.I)
_ENTRY = re.compile(
    r"[*_]*(?:(?P<approved>approved)|(?P<changes>changes requested)|(?P<rejected>rejected))[*_]*"
    r"(?P<signature>(?: by | on | \().*?)?(?:\.?$|:[*_]*(?:\s+|$)(?P<why>.*))",
    re.I,
)
_DIGEST = re.compile(r"\(plan ([0-9a-f]{8})\)")
_BASE = re.compile(r"Base commit: ([0-9a-f]{7,64})(?:, with steps? (.*) done)?", re.I)


class Gate(NamedTuple):
    line: int
    text: str
    first_step: int
    """The index of the first step that waits for it."""
    unknown_step: str | None = None


class Approval(NamedTuple):
    verdict: Verdict
    line: int
    end: int
    text: str
    why: str
    digest: str | None
    commit: str | None = None
    done_before: tuple[str, ...] = ()
    """The steps that were done at `commit`."""


def read_gates(regions: Sequence[Region], steps: Sequence[Step]) -> list[Gate]:
    said: list[tuple[Row, str]] = []
    for region in regions:
        if region.key == "gate" and region.opener:
            texts = [row.full_text for row in region.rows if row.text] or [""]
            said += [(region.opener, text) for text in ([region.opener.value] if region.opener.value else texts)]
        said += [(row, row.value) for row in region.rows if row.key == "gate" or (row.kind == "item" and row.value)]
    numbers = {step.number: index for index, step in reversed(list(enumerate(steps)))}
    lines = [step.line for step in steps]
    gates = []
    for row, text in said:
        place, above = _PLACE.search(text), bisect_right(lines, row.line)
        if place:
            # A gate before a step that is not there holds everything back.
            index = numbers.get(place["number"])
            first = 0 if index is None else index + bool(place["after"])
            gates.append(Gate(row.line, text, first, place["number"] if index is None and steps else None))
        elif not _NO_GATE.match(text):
            in_step = above and row.line < steps[above - 1].end
            gates.append(Gate(row.line, text, above - 1 if in_step else above if above < len(steps) else 0))
    return sorted(gates)


def read_approvals(regions: Sequence[Region]) -> list[Approval]:
    """Outside the Approval section, only a signed entry or a request for changes counts."""
    approvals: list[Approval] = []
    for region in regions:
        own = region.key == "approval"
        opener = [region.opener._replace(text=region.opener.value)] if own and region.opener else []
        for row in [*opener, *region.rows] if region.key in (None, "approval", "steps", "gate") else []:
            if (base := _BASE.match(row.text)) and approvals and approvals[-1].end == row.line:
                done = tuple(re.findall(r"T?[0-9][\w.]*", base[2] or ""))
                approvals[-1] = approvals[-1]._replace(commit=base[1], done_before=done, end=row.end)
            elif row.box != " " and (entry := _ENTRY.match(row.text[:2000])):
                digest = _DIGEST.search(entry["signature"] or "")
                verdict = next(verdict for verdict in VERDICT_WORDS if entry[verdict])
                if own or (row.kind == "text" and (digest or verdict == "changes")):
                    why = f"{entry['why'] or ''} {row.more}".strip()
                    approvals.append(Approval(verdict, row.line, row.end, row.text, why, digest and digest[1]))
    return sorted(approvals, key=lambda approval: approval.line)
