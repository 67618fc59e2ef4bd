"""Parses the verdicts in a plan's Approval section."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from workdoc_grammar.layout.labels import Label
from workdoc_grammar.layout.passages import Passage, found_in
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.meaning import LINK_DEFINITION
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.work.regions import Region
from workdoc_grammar.work.start import START, Start, read_start, step_names_in

Verdict = Literal["approved", "changes", "rejected"]
VERDICT_WORDS: dict[Verdict, str] = {"approved": "Approved", "changes": "Changes requested", "rejected": "Rejected"}

_ENTRY = pattern(
    r"[\W_]{0,9}(?:(?P<approved>approved)|(?P<changes>changes requested)|(?P<rejected>rejected))[*_]*"
    r"(?P<signature>(?: by:?[*_]* | on | \().*?)?"
    r"(?:[.!]?[*_]*$|(?::[*_]*|(?(signature)(?!)|(?:[,.]| [—–-])))(?:\s+|$)(?P<why>.*))",
    re.I,
)
# Typed by hand, only a plain yes approves: no form still to be filled in, no condition and no limit.
_NO_NAME = r"(?!(?i:no|not|nobody|none|pending|tbd|todo|name|n/a|if|unless|except|only|for|but|subject|after)\b)"
_NAME = rf"{_NO_NAME}@?[^\W_][\w.@'’-]*(?: {_NO_NAME}(?:[A-ZÀ-Þ][\w.'’-]*|<?\S+@\S+)){{0,3}}"
_YES = pattern(
    rf"[\W_]{{0,9}}(?i:approved)(?: (?i:by):? {_NAME})?(?:,? (?:(?i:on) )?\(?\d{{4}}-\d\d-\d\d\)?)?"
    r"(?:(?:[:,.]| [—–-]) (?i:yes|lgtm|looks good|go ahead|thanks|ship it))?[.!]?"
)
_HARMLESS_LEAD = pattern(r"[\s*_✅✓✔☑👍🟢\ufe0f]*approved", re.I)
_TAKEN_BACK = pattern(
    r"\b(?:(?P<rejected>reject(?:ed)?)|(?P<withdrawn>withdr[ae]wn?|revoked?|cancell?ed)|changes requested)\b", re.I
)
_RESPONSE = pattern(r"(?:Revised|Answered) on \d{4}-\d\d-\d\d[.:]")
_NOTE = pattern(r"(?<=\): )“(?P<note>.*)”")
_SIGNER = pattern(r".*? by (.+) on \d{4}-\d\d-\d\d \(plan ")
_DIGEST = pattern(r"\(plan (\w+)\)")
_TERMS = pattern(r"Terms: ([0-9a-f]{8})")
_SKIPPED = pattern(r"Skipped: steps? ((?:T?\d[\w.]*(?:, | and )?)+)")
_LEFT_OPEN = pattern(r"Left open: (?:“[^“”]*” \([0-9a-f]{6}\),? ?)+")
_SIGNED = pattern(r".*?\(plan \w+\)[*_]*(?:: “(?P<note>.*)”|\.)?")


class Approval(NamedTuple):
    """One entry of the Approval section: an approval, a request for changes or a rejection."""

    verdict: Verdict
    line: int
    end: int
    text: str
    why: str
    digest: str | None
    """Of the plan's words. None where it was typed by hand."""
    terms: str | None = None
    """The digest of the terms that were shown. Formats 1 and 2 had none."""
    start: Start | None = None
    response: str | None = None
    """For a request for changes: what the agent wrote below it on dealing with it."""
    skipped: tuple[str, ...] = ()
    """The steps that were skipped when it was approved."""
    afterword: str = ""
    """What stands below an approval and is not understood, and so may take it back."""
    response_lines: range = range(0)
    left_open: tuple[str, ...] = ()
    """The marks of the threads that were unsettled, where the person approved all the same."""
    is_withdrawal: bool = False
    """It takes an approval back, and asks for nothing in particular."""

    @property
    def signer(self) -> str | None:
        signed = _SIGNER.match(self.text) if self.digest else None
        return signed[1] if signed else None

    @property
    def lines(self) -> list[int]:
        return [*range(self.line, self.end), *self.response_lines]


def read_approvals(regions: Sequence[Region]) -> list[Approval]:
    """Outside the Approval section, only a signed entry or a request for changes counts."""
    approvals: list[Approval] = []
    for region in regions:
        is_section = region.label == "approval"
        above: Row | None = None
        for row in _rejoined(said_in(region) if is_section else found_in(region.passages, _rows_like_entries)):
            last = approvals[-1] if approvals else None
            if last and last.verdict == "changes" and _RESPONSE.match(row.text):
                approvals[-1] = last._replace(response=row.full_text, response_lines=range(row.line, row.end))
                if row.more and _RESPONSE.fullmatch(row.text):
                    approvals.append(_asked_again(row, row.more))
            elif (approval := _read_entry(row, region.label)) and not _is_only_wanted(approval, row, above):
                approvals.append(approval)
                above = None
            elif is_section and says_something(row):
                above = above if above and row.kind == "item" else row
                if last and last.response and row.kind == "text":
                    approvals.append(_asked_again(row, row.full_text))
                elif last and last.verdict == "approved" and not last.afterword:
                    approvals[-1] = last._replace(afterword=row.full_text or row.code or row.quote)
    return sorted(approvals, key=lambda approval: approval.line)


def said_in(section: Region) -> list[Row]:
    """Its rows, after what stands on the line that opens it."""
    opener = section.opener
    return [opener._replace(text=opener.after_label), *section.rows] if opener else section.rows


def _is_only_wanted(entry: Approval, row: Row, above: Row | None) -> bool:
    """A typed yes that ends another sentence, as in "Must be:" above "- Approved by Legal", is none."""
    if not above or entry.verdict != "approved" or entry.digest or row.box:
        return False
    is_list_below = row.kind == "item" and above.kind == "text"
    return is_list_below or above.full_text.rstrip("*_").endswith(":") or (row.kind == "text" and above.end == row.line)


def says_something(row: Row) -> bool:
    """A formatter moves the definitions of links to the end, which is below the approval."""
    is_aside = row.label == "gate" or row.text.startswith("<!-- workdoc-ignore") or LINK_DEFINITION.match(row.text)
    return bool(row.text or row.code or row.quote) and not is_aside


def _rejoined(rows: Sequence[Row]) -> list[Row]:
    """A formatter may break an approval's paragraph anywhere, so its lines are read as one."""
    joined: list[Row] = []
    for row in rows:
        above = joined[-1] if joined and joined[-1].end == row.line and row.kind == "text" else None
        entry = above and _ENTRY.match(above.full_text[:2000])
        is_in_note = above and above.full_text.count("“") > above.full_text.count("”")
        if above and entry and entry["approved"] and (is_in_note or not _ENTRY.match(row.text[:2000])):
            joined[-1] = above._replace(end=row.end, more=f"{above.more} {row.full_text}".strip())
        else:
            joined.append(row)
    return joined


def _asked_again(row: Row, why: str) -> Approval:
    """What the person types below the agent's answer to a request."""
    return Approval("changes", row.line, row.end, row.text, why, None)


def _rows_like_entries(rows: Passage) -> list[Row]:
    found: list[Row] = []
    for row in rows:
        if _RESPONSE.match(row.text) or _ENTRY.match(row.text[:2000]) or (found and found[-1].end == row.line):
            found.append(row)
    return found


def _read_entry(row: Row, under: Label | None) -> Approval | None:
    if row.text.startswith("~~") or row.box == " ":
        return None
    entry = _ENTRY.match(row.text[:2000])
    unquoted = _NOTE.sub("", START.sub("", _LEFT_OPEN.sub("", row.full_text)))
    taken_back = _TAKEN_BACK.search(unquoted) if under == "approval" else None
    if taken_back and (not entry or entry["approved"]):
        # However it is worded, it must not leave an earlier approval standing.
        against: Verdict = "rejected" if taken_back["rejected"] else "changes"
        return Approval(
            against, row.line, row.end, row.text, row.full_text, None, is_withdrawal=bool(taken_back["withdrawn"])
        )
    if not entry:
        return None
    if entry["approved"]:
        return _read_approval(row, is_in_section=under == "approval")
    entry = _ENTRY.match(row.full_text[:2000]) if row.more and not entry["why"] and entry["signature"] else entry
    assert entry
    digest = _DIGEST.search(entry["signature"] or "")
    asks = entry["changes"] and entry["why"] and under in (None, "steps", "gate")
    if under != "approval" and not (row.kind == "text" and (digest or asks)):
        return None
    why = f"{entry['why'] or ''} {row.more if entry.string == row.text[:2000] else ''}".strip()
    return Approval(
        "changes" if entry["changes"] else "rejected", row.line, row.end, row.text, why, digest and digest[1]
    )


def _read_approval(row: Row, *, is_in_section: bool) -> Approval | None:
    left_open, text = _LEFT_OPEN.search(row.full_text), _LEFT_OPEN.sub("", row.full_text, count=1)
    signed = _SIGNED.match(text)
    if (
        row.is_quoted
        or not (is_in_section or (signed and row.kind == "text"))
        or not _HARMLESS_LEAD.match(row.text)
        or row.box not in (None, "x", "X")
    ):
        return None
    rest = text[signed.end() :] if signed else row.more
    if not signed and not _YES.fullmatch(plain(row.text)):
        return None
    digest = _DIGEST.search(signed[0] if signed else "")
    terms, start, skipped = (each.search(rest) if signed else None for each in (_TERMS, START, _SKIPPED))
    for record in filter(None, (terms, start, skipped)):
        rest = rest.replace(record[0], "", 1)
    return Approval(
        "approved",
        row.line,
        row.end,
        signed[0] if signed else row.text,
        (signed and signed["note"]) or "",
        digest and digest[1],
        terms=terms and terms[1],
        start=start and read_start(start),
        skipped=step_names_in(skipped and skipped[1]),
        afterword=rest.strip(" ."),
        left_open=tuple(re.findall(r"” \((\w+)\)", left_open[0])) if signed and left_open else (),
    )
