"""Parses a step from its rows: its number, state, details, checks and evidence."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from workdoc_grammar.dialects.dialect import StepState
from workdoc_grammar.dialects.tools import WORKDOC
from workdoc_grammar.layout.row_reader import DETAIL
from workdoc_grammar.layout.rows import Row, row_text
from workdoc_grammar.markdown.inline import without_code
from workdoc_grammar.markdown.normal import normal
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.work.evidence import NOT_YET, Evidence
from workdoc_grammar.work.step import Step, Verify
from workdoc_grammar.work.step_names import name_in, usual_name_in

INLINE_VERIFY = pattern(r"(?<=\s)[(—–-]? ?[*_]{0,3}verif(?:y|ication)[*_]{0,3}:[*_]{0,3}", re.I)
_CHECKS = ("verify", "verification", "run")


def steps_at(
    rows: Sequence[Row], starts_step: Callable[[Row], bool], states: Mapping[str, StepState] = WORKDOC.states
) -> list[Step]:
    groups: list[list[Row]] = []
    is_open = False
    for row in rows:
        if starts_step(row):
            groups.append([row])
            is_open = True
        elif is_open and _belongs(row, groups[-1][0]):
            groups[-1].append(row)
        else:
            is_open = False
    return [_step(group[0], group[1:], states) for group in groups]


def _belongs(row: Row, head: Row) -> bool:
    if head.kind == "heading":
        return row.kind != "rule" and (row.kind != "heading" or row.level > head.level)
    if row.kind == "verbatim":
        return row.indent > head.indent or not row.follows_blank
    return row.kind in ("item", "text") and (row.indent > head.indent or bool(DETAIL.match(row.text)))


def _step(head: Row, below: Sequence[Row], states: Mapping[str, StepState]) -> Step:
    return _read_step(head, tuple(below), states.get(head.box, "pending") if head.box else None)


@lru_cache(maxsize=4096)  # A keystroke changes one step of its section.
def _read_step(head: Row, below: Sequence[Row], boxed: StepState | None) -> Step:
    number, text = _numbered(head)
    verifies, evidence, details = _read_below(below)
    more = head.more
    if inline := INLINE_VERIFY.search(without_code(f"{text} {more}")):
        whole = f"{text} {more}"
        own_line = inline.start() < len(text)
        check = (text if own_line else whole)[inline.end() :].strip()
        closer, rest = ")" if inline[0].startswith("(") else "", more if own_line else ""
        rest = "" if closer and check.endswith(closer) else rest.removesuffix(closer)
        verifies.insert(0, Verify(check.removesuffix(closer), head.line, rest))
        text, more = (text[: inline.start()], more) if own_line else (text, whole[len(text) : inline.start()])
    is_ticked = "✅" in head.text if head.kind == "heading" else text.startswith("✅")
    state = boxed or ("done" if is_ticked else "pending")
    end = max([head.end, *(row.end for row in below if row.label != "gate" or row.depth > head.depth)])
    text = " ".join(text.replace("✅", "").split() if is_ticked else text.split())
    return Step(number, text, state, head, end, tuple(verifies), tuple(evidence), tuple(filter(None, [more, *details])))


def _read_below(rows: Sequence[Row]) -> tuple[list[Verify], list[Evidence], list[str]]:
    """What is nested in a piece of evidence is progress too. A bare `Verify:` or `Evidence:` has its list below it."""
    verifies: list[Verify] = []
    evidence: list[Evidence] = []
    details = []
    label, label_depth, is_bare = "", 0, False
    for row in _with_evidence_whole(rows):
        if detail := DETAIL.match(row.full_text):
            label, label_depth, is_bare = normal(detail[1]).casefold(), row.depth, not detail[2]
        elif row.depth <= label_depth and row.kind != "verbatim":
            label = ""
        text = detail[2] if detail else row.code if row.kind == "verbatim" else row.full_text
        is_entry = detail or (is_bare and row.kind != "verbatim")
        if label == "evidence":
            if (detail or is_bare) and not NOT_YET.match(text):
                evidence.append(Evidence(text, row.line))
        elif label in _CHECKS and is_entry:
            if text:
                verifies.append(Verify(text, row.line))
        elif row.label != "gate":
            details.append(row.full_text or text)
            if label in _CHECKS and is_bare and row.code:
                # It stays among the details, and out of `text`, since saved approvals count it there.
                is_one_line = row.end - row.line == 3 and "`" not in row.code
                verifies.append(Verify("", row.line, f"`{row.code.strip()}`" if is_one_line else "the code shown"))
    return verifies, evidence, details


def _with_evidence_whole(rows: Sequence[Row]) -> list[Row]:
    """Wrapping may start a line of evidence with a word and a colon, which the rows take for a new entry."""
    joined: list[Row] = []
    for row in rows:
        if joined and _continues_evidence(row, above := joined[-1]):
            joined[-1] = above._replace(more=f"{above.more} {row.full_text}".strip(), end=row.end)
        else:
            joined.append(row)
    return joined


def _continues_evidence(row: Row, above: Row) -> bool:
    if (above.kind, row.kind) != ("item", "text") or row.line != above.end or row.indent <= above.indent:
        return False
    detail = DETAIL.match(above.text)
    return bool(detail and normal(detail[1]).casefold() == "evidence" and not row.label and not DETAIL.match(row.text))


def _numbered(row: Row) -> tuple[str | None, str]:
    if row.kind == "table":
        return row.cells[0].rstrip("."), row_text(row)
    name = name_in(row.text) if row.kind == "heading" else None if row.number else usual_name_in(row.text)
    if name:
        return name.number, name.rest
    # An id in the text outranks the list's own count.
    own = name_in(row.text) if row.box else None
    is_id = own and (own.kind == "id" or not own.number.isdecimal() or (own.kind == "step" and not row.number))
    return own.number if own and is_id and own.kind != "phase" else row.number, row.text
