"""Finds a plan's steps: boxes, numbered headings, list items or table rows."""

import re
from collections.abc import Callable, Mapping, Sequence

from workdoc_grammar.inline import without_code
from workdoc_grammar.patterns import pattern
from workdoc_grammar.work.items import row_text
from workdoc_grammar.work.regions import STEP_HEADING, Region
from workdoc_grammar.work.rows import DETAIL, Row
from workdoc_grammar.work.step import MARKS, Evidence, Step, StepState, Verify

STATES: dict[str, StepState] = {mark: state for state, mark in MARKS.items()} | {"X": "done", "~": "in_progress"}

_SHOUTED = pattern(r"(?:CREATE|EDIT|MODIFY|DELETE|RUN)\s")
_NUMBER = pattern(
    r"(?P<open>[*_]{0,3})(?:(?i:step|task) (?P<named>[0-9]{1,6}(?:\.[0-9]+)*[a-z]?)\b[.):]?"
    r"|(?P<id>T[0-9]{3,4}[a-z]?)\b:?"
    r"|(?P<bare>[0-9]{1,6}(?:\.[0-9]+)+(?=\.?[\s*])|[0-9]{1,6}(?=\\?[.)][\s*]))\\?[.)]?)"
    r"(?P<close>[*_]{0,3})\s*(?:[—–-]\s+)?"
)
INLINE_VERIFY = pattern(r"(?<=\s)[(—–-]? ?[*_]{0,3}verif(?:y|ication)[*_]{0,3}:[*_]{0,3}", re.I)
_NOT_YET = pattern(r"[\W_]*+(?:none|pending|tbd|todo|n/a|not yet|none yet)?[\W_]*+$(?<![✅❌✓✔])", re.I)


def read_steps(regions: Sequence[Region]) -> list[Step]:
    steps = [step for region in regions if region.key == "steps" for step in _in_steps_region(region.rows)]
    loose = regions[0].rows
    steps += steps_at(loose, lambda row: bool(row.number and _SHOUTED.match(row.text)))
    steps = steps or _headings(loose, lambda match: bool(match["word"]))
    steps.sort(key=lambda step: step.line)
    if len(steps) > 1 and {step.number for step in steps} == {"1"}:
        # Markdown numbers such a list itself.
        return [step._replace(number=str(index)) for index, step in enumerate(steps, 1)]
    return steps


def _in_steps_region(rows: Sequence[Row]) -> list[Step]:
    items = [row for row in rows if row.kind == "item" and not row.key and not DETAIL.match(row.text)]
    outermost = min((row.level for row in items), default=0)
    top = {row.line: row for row in items if row.level <= outermost + 1}
    # Under numbered headings, boxes are the steps if they have numbers too, or if the headings are phases.
    boxes = [row for row in top.values() if row.box]
    if not any(row.number or _NUMBER.match(row.text) for row in boxes):
        headings = _headings(rows, lambda match: not boxes or (match["word"] or "").casefold() != "phase")
        if headings:
            return headings
    marked = {line for line, row in top.items() if row.box or row.number or row.text.lstrip("*").startswith("Step ")}
    lines = marked if any(row.number or _NUMBER.match(row.text) for row in top.values()) and marked else top.keys()
    lines = lines or {row.line for row in rows if row.kind == "table" and row.cells[0].rstrip(".").isdecimal()}
    return steps_at(rows, lambda row: row.line in lines)


def _headings(rows: Sequence[Row], counts: Callable[[re.Match[str]], bool]) -> list[Step]:
    """Phases count only where they hold no steps of their own."""
    found = [(row, m) for row in rows if row.kind == "heading" and (m := STEP_HEADING.match(row.text)) and counts(m)]
    found = [(row, match) for row, match in found if (match["word"] or "").casefold() != "phase"] or found
    level = min((row.level for row, _ in found), default=0)
    lines = {row.line for row, _ in found if row.level == level}
    return steps_at(rows, lambda row: row.line in lines)


def steps_at(
    rows: Sequence[Row], starts_step: Callable[[Row], bool], states: Mapping[str, StepState] = STATES
) -> list[Step]:
    groups: list[list[Row]] = []
    is_open = False
    for row in rows:
        if starts_step(row):
            groups.append([row])
            is_open = True
        elif is_open := is_open and _belongs(row, groups[-1][0]):
            groups[-1].append(row)
    return [_step(group[0], group[1:], states) for group in groups]


def _belongs(row: Row, head: Row) -> bool:
    if head.kind == "heading":
        return row.kind != "rule" and (row.kind != "heading" or row.level > head.level)
    if row.kind == "verbatim":
        return row.level > head.level or not row.follows_blank
    return row.kind in ("item", "text") and (row.level > head.level or bool(DETAIL.match(row.text)))


def _step(head: Row, below: Sequence[Row], states: Mapping[str, StepState]) -> Step:
    number, text = _numbered(head)
    verifies, evidence, details = _read_below(below)
    more = head.more
    if inline := INLINE_VERIFY.search(without_code(f"{text} {more}")):
        whole = f"{text} {more}"
        own_line = inline.start() < len(text)
        check = (text if own_line else whole)[inline.end() :].strip()
        verifies.insert(0, Verify(check.removesuffix(")") if inline[0].startswith("(") else check, head.line))
        text, more = (text[: inline.start()], more) if own_line else (text, whole[len(text) : inline.start()])
    is_ticked = "✅" in head.text if head.kind == "heading" else text.startswith("✅")
    state = states.get(head.box, "pending") if head.box else "done" if is_ticked else "pending"
    end = max([head.end, *(row.end for row in below if row.key != "gate" or row.level > head.level)])
    text = " ".join(text.replace("✅", "").split() if is_ticked else text.split())
    return Step(number, text, state, head, end, tuple(verifies), tuple(evidence), tuple(filter(None, [more, *details])))


def _read_below(rows: Sequence[Row]) -> tuple[list[Verify], list[Evidence], list[str]]:
    """What is nested in a piece of evidence is progress too. A bare `Verify:` or `Evidence:` has its list below it."""
    verifies: list[Verify] = []
    evidence: list[Evidence] = []
    details = []
    label, label_level, is_bare = "", 0, False
    for row in rows:
        if detail := DETAIL.match(row.full_text):
            label, label_level, is_bare = detail[1].casefold(), row.level, not detail[2]
        elif row.level <= label_level and row.kind != "verbatim":
            label = ""
        text = detail[2] if detail else row.value if row.kind == "verbatim" else row.full_text
        is_entry = detail or (is_bare and row.kind != "verbatim")
        if label == "evidence":
            evidence += [Evidence(text, row.line)] if (detail or is_bare) and not _NOT_YET.match(text) else []
        elif label in ("verify", "verification", "run") and is_entry:
            verifies += [Verify(text, row.line)] if text else []
        elif row.key != "gate":
            details.append(row.full_text or text)
    return verifies, evidence, details


def _numbered(row: Row) -> tuple[str | None, str]:
    if row.kind == "table":
        return row.cells[0].rstrip("."), row_text(row)
    if row.kind == "heading" and (heading := STEP_HEADING.match(row.text)):
        return heading["named"] or heading["bare"], row.text[heading.end() :]
    if not row.number and (match := _NUMBER.match(row.text)):
        reopened = "" if match["close"] else match["open"]
        return match["named"] or match["id"] or match["bare"], reopened + row.text[match.end() :]
    return row.number, row.text
