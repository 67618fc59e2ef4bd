"""The verdicts that the person recorded."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from workdoc_grammar.layout.labels import Label
from workdoc_grammar.layout.passages import Passage, found_in
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.work.regions import Region

Verdict = Literal["approved", "changes", "rejected"]
VERDICT_WORDS: dict[Verdict, str] = {"approved": "Approved", "changes": "Changes requested", "rejected": "Rejected"}

_ENTRY = pattern(
    r"[\W_]{0,9}(?:(?P<approved>approved)|(?P<changes>changes requested)|(?P<rejected>rejected))[*_]*"
    r"(?P<signature>(?: by:?[*_]* | on | \().*?)?"
    r"(?:[.!]?[*_]*$|(?::[*_]*|(?(signature)(?!)|(?:[,.]| [—–-])))(?:\s+|$)(?P<why>.*))",
    re.I,
)
# A form that is still to be filled in, or a yes with a condition, approves nothing.
_NO_YES = pattern(r"___|<[^@<>]*>|\?|\b(?:no|not|nobody|false|pending|tbd|todo|if|once|unless|but|except)\b", re.I)
_TAKEN_BACK = pattern(r"\b(?:(?P<rejected>reject(?:ed)?)|withdr[ae]wn?|revoked?|cancell?ed|changes requested)\b", re.I)
_RESPONSE = pattern(r"(?:Revised|Answered) on \d{4}-\d\d-\d\d[.:]")
_NOTE = pattern(r"(?<=\): )“(?P<note>.*)”")
_DIGEST = pattern(r"\(plan (\w+)\)")
_BASE = pattern(r"Base commit: ([0-9a-f]{7,64})(?:, with steps? (.*) done)?", re.I)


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
    response: str | None = None
    """For a request for changes: what the agent wrote below it on dealing with it."""


def read_approvals(regions: Sequence[Region]) -> list[Approval]:
    """Outside the Approval section, only a signed entry or a request for changes counts."""
    approvals: list[Approval] = []
    for region in regions:
        if region.label == "approval" and region.opener:
            rows = [region.opener._replace(text=region.opener.after_label), *region.rows]
        else:
            rows = found_in(region.passages, _rows_like_entries)
        for row in rows:
            if _RESPONSE.match(row.text) and approvals and approvals[-1].verdict == "changes":
                approvals[-1] = approvals[-1]._replace(response=row.full_text)
                if row.more and _RESPONSE.fullmatch(row.text):
                    approvals.append(_asked_again(row, row.more))
            elif (base := _BASE.match(row.text)) and approvals and approvals[-1].end == row.line:
                done = tuple(re.findall(r"T?[0-9][\w.]*", base[2] or ""))
                approvals[-1] = approvals[-1]._replace(commit=base[1], done_before=done, end=row.end)
            elif approval := _read_entry(row, region.label):
                approvals.append(approval)
            elif (
                region.label == "approval" and row.kind == "text" and row.text and approvals and approvals[-1].response
            ):
                approvals.append(_asked_again(row, row.full_text))
    return sorted(approvals, key=lambda approval: approval.line)


def _asked_again(row: Row, why: str) -> Approval:
    """What the person types below the agent's answer to a request."""
    return Approval("changes", row.line, row.end, row.text, why, None)


def _rows_like_entries(rows: Passage) -> list[Row]:
    return [row for row in rows if _BASE.match(row.text) or _RESPONSE.match(row.text) or _ENTRY.match(row.text[:2000])]


def _read_entry(row: Row, under: Label | None) -> Approval | None:
    if row.text.startswith("~~") or row.box == " ":
        return None
    entry = _ENTRY.match(row.text[:2000])
    taken_back = _TAKEN_BACK.search(_NOTE.sub("", row.full_text)) if under == "approval" else None
    if taken_back and (not entry or entry["approved"]):
        # However it is worded, it must not leave an earlier approval standing.
        against: Verdict = "rejected" if taken_back["rejected"] else "changes"
        return Approval(against, row.line, row.end, row.text, row.full_text, None)
    if not entry:
        return None
    digest = _DIGEST.search(entry["signature"] or "")
    verdict = next(verdict for verdict in VERDICT_WORDS if entry[verdict])
    is_unsure = _NO_YES.search(row.full_text) or (row.kind == "item" and not entry["signature"] and entry["why"])
    if verdict == "approved" and is_unsure and not digest:
        return None
    asks = verdict == "changes" and entry["why"] and under in (None, "steps", "gate")
    if under != "approval" and not (row.kind == "text" and (digest or asks)):
        return None
    note = _NOTE.search(row.full_text) if verdict == "approved" else None
    why = note["note"] if note else f"{entry['why'] or ''} {row.more}".strip()
    return Approval(verdict, row.line, row.end, row.text, why, digest[1] if digest else None)
