"""Approval gates, and the verdicts that the human recorded."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple

from workdoc_grammar.patterns import pattern
from workdoc_grammar.work.regions import Region
from workdoc_grammar.work.rows import Row
from workdoc_grammar.work.step import Step

Verdict = Literal["approved", "changes", "rejected"]
VERDICT_WORDS: dict[Verdict, str] = {"approved": "Approved", "changes": "Changes requested", "rejected": "Rejected"}

_NUMBER = r"T?[0-9]+(?:\.[0-9]+)*[a-z]?\b"
_PLACE = pattern(
    rf"(?:\b(?P<after>after)\s+)?\b(?:steps?|tasks?)\s+#?(?P<numbers>{_NUMBER}(?:(?:, | and | & ){_NUMBER})*)", re.I
)
_NO_GATE = pattern(r"[\W_]*(?:none|no|false|n/a|not (?:needed|required))(?: needed| required)?[\W_]*$", re.I)
_ENTRY = pattern(
    r"[\W_]{0,9}(?:(?P<approved>approved)|(?P<changes>changes requested)|(?P<rejected>rejected))[*_]*"
    r"(?P<signature>(?: by:?[*_]* | on | \().*?)?"
    r"(?:[.!]?[*_]*$|(?::[*_]*|(?(signature)(?!)|(?:[,.]| [—–-])))(?:\s+|$)(?P<why>.*))",
    re.I,
)
# A form that is still to be filled in, or a yes with a condition, approves nothing.
_NO_YES = pattern(r"___|<[^@<>]*>|\?|\b(?:no|not|nobody|false|pending|tbd|todo|if|once|unless|but|except)\b", re.I)
_TAKEN_BACK = pattern(r"\b(?:(?P<rejected>reject(?:ed)?)|withdr[ae]wn?|revoked?|cancell?ed|changes requested)\b", re.I)
_DIGEST = pattern(r"\(plan (\w+)\)")
_BASE = pattern(r"Base commit: ([0-9a-f]{7,64})(?:, with steps? (.*) done)?", re.I)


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
    numbered = any(step.number for step in steps)
    names = [(step.number or "").casefold() if numbered else str(index) for index, step in enumerate(steps, 1)]
    indexes = {name: index for index, name in reversed(list(enumerate(names)))}
    lines = [step.line for step in steps]
    gates = []
    for row, text in _gate_texts(regions):
        if places := _places(text):
            # A gate before a step that is not there holds everything back.
            unknown = next((name for name, _ in places if name.casefold() not in indexes), None)
            first = 0 if unknown else min(indexes[name.casefold()] + after for name, after in places)
            gates.append(Gate(row.line, text, first, unknown if steps else None))
        elif not _NO_GATE.match(text):
            above = bisect_right(lines, row.line)
            in_step = above and row.line < steps[above - 1].end
            gates.append(Gate(row.line, text, above - 1 if in_step else above if above < len(steps) else 0))
    return sorted(gates, key=lambda gate: gate[:3])


def _places(text: str) -> list[tuple[str, bool]]:
    """The steps that a gate names, each with whether the gate comes after it."""
    found = _PLACE.finditer(text)
    return [(name, bool(place["after"])) for place in found for name in re.findall(_NUMBER, place["numbers"], re.I)]


def _gate_texts(regions: Sequence[Region]) -> Iterator[tuple[Row, str]]:
    for region in regions:
        if region.key == "gate" and (opener := region.opener):
            texts = [text for text in [opener.value, *(row.full_text for row in region.rows)] if text]
            # Beside a text that names a step, the others only give reasons.
            yield from ((opener, text) for text in list(filter(_places, texts)) or texts[:1] or [""])
        for row, below in zip_longest(region.rows, region.rows[1:]):
            if row.key == "gate" or (row.kind in ("item", "table") and row.value):
                goes_on = below and re.match(r"(?:before|after) |steps? \d+\W*$", below.text, re.I)
                rest = below.text if goes_on and not _places(row.value) else row.more
                yield row, f"{row.value} {rest}".strip(" |")


def _is_refusal(text: str) -> bool:
    entry = _ENTRY.match(text[:2000])
    return bool(entry and not entry["approved"])


def read_approvals(regions: Sequence[Region]) -> list[Approval]:
    """Outside the Approval section, only a signed entry or a request for changes counts."""
    approvals: list[Approval] = []
    for region in regions:
        own = region.key == "approval"
        opener = [region.opener._replace(text=region.opener.value)] if own and region.opener else []
        for row in [*opener, *region.rows]:
            if (base := _BASE.match(row.text)) and approvals and approvals[-1].end == row.line:
                done = tuple(re.findall(r"T?[0-9][\w.]*", base[2] or ""))
                approvals[-1] = approvals[-1]._replace(commit=base[1], done_before=done, end=row.end)
            elif row.text.startswith("~~") or row.box == " ":
                continue
            elif own and (taken_back := _TAKEN_BACK.search(row.full_text)) and not _is_refusal(row.text):
                # However it is worded, it must not leave an earlier approval standing.
                against: Verdict = "rejected" if taken_back["rejected"] else "changes"
                approvals.append(Approval(against, row.line, row.end, row.text, row.full_text, None))
            elif entry := _ENTRY.match(row.text[:2000]):
                digest = _DIGEST.search(entry["signature"] or "")
                verdict = next(verdict for verdict in VERDICT_WORDS if entry[verdict])
                asks = verdict == "changes" and entry["why"] and region.key in (None, "steps", "gate")
                is_unsure = _NO_YES.search(row.full_text) or (
                    row.kind == "item" and not entry["signature"] and entry["why"]
                )
                if verdict == "approved" and is_unsure and not digest:
                    continue
                if own or (row.kind == "text" and (digest or asks)):
                    why = f"{entry['why'] or ''} {row.more}".strip()
                    approvals.append(Approval(verdict, row.line, row.end, row.text, why, digest and digest[1]))
    return sorted(approvals, key=lambda approval: approval.line)
