"""Parses approval gates, and finds the steps that each blocks."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile, zip_longest
from typing import NamedTuple

from workdoc_grammar.layout.passages import Passage
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.inline import without_code, without_struck
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.work.regions import Region
from workdoc_grammar.work.step import Step, Steps
from workdoc_grammar.work.step_names import usual_name_in

_NUMBER = r"T?[0-9]+(?:\.[0-9]+)*[a-z]?\b"
_PLACE = pattern(
    rf"(?:\b(?:(?P<after>after)|(?P<before>before)(?:(?: and | or | ?/ ?)after)?)\s+)?"
    rf"\b(?:steps?|tasks?)\s+#?(?P<numbers>{_NUMBER}(?:(?: ?[,/+&] ?|,? and |,? or ){_NUMBER})*)",
    re.I,
)
_CLAUSE_END = pattern(r"[,;(—–]| - |\. |\b(?:because|since|as|especially)\b", re.I)
_GOES_ON = pattern(r"(?:before|after) |steps? \d+\W*$", re.I)
_NEXT_IN_LIST = pattern(r"(?:[,;] |\()(?:and |or |also )*$", re.I)
# Any other words ahead of a gate's first step may widen it, as "all but" does.
_PLAIN_WORDS = "yes|true|is|required|needed|approval|ask|wait|stop|only|just|at|for|on|from"
_PLAIN_LEAD = pattern(rf"(?:#?\w{{1,2}} ?[:—–-])?(?:[\W_]|\b(?:{_PLAIN_WORDS})\b)*", re.I)
_ANOTHER_STEP = pattern(r"\b(?:and|or) (?:the \w+ step|step [a-z]|earlier)", re.I)
_MENTION = pattern(r"(?<!\bno )(?<!without an )(?<!&#8203;)\bapproval[\s_-]gate\b", re.I)
_BUILDS = pattern(r"[\W\d]*(?:add|build|create|implement|test|fix|document) (?:an?|the) (?:\w+ )?", re.I)
_NO_GATE = pattern(r"[\W_]*(?:none|no|false|n/a|not (?:needed|required))(?: needed| required)?[\W_]*$", re.I)


class Gate(NamedTuple):
    line: int
    text: str
    first_step: int
    """The index of the first step that waits for it."""
    unknown_step: str | None = None


class Wording(NamedTuple):
    """A gate as it is written, before its steps are looked up."""

    line: int
    text: str
    is_mention: bool = False
    """It is spoken of in a form that we do not know, and may be meant."""

    def moved(self, by: int) -> "Wording":
        return self._replace(line=self.line + by)


def gate_wordings(regions: Sequence[Region]) -> list[Wording]:
    wordings = list(_wordings(regions))
    read = {each.line for each in wordings if not each.is_mention}
    return [each for each in wordings if not (_NO_GATE.match(each.text) or (each.is_mention and each.line in read))]


def read_gates(wordings: Sequence[Wording], steps: Steps) -> list[Gate]:
    gates, parts_of = [], cache(lambda index: _parts_of(steps[index]))
    for line, text, is_mention in wordings:
        above = bisect_right(steps, line, key=lambda step: step.line)
        if places := _places(without_struck(text)):
            gate = _gate_at(places, line, text, steps)
            may_mean_a_part = above and any(name in parts_of(above - 1) for name, _ in places)
            gates.append(Gate(line, text, min(gate.first_step, above - 1)) if may_mean_a_part else gate)
        elif above and line < steps[above - 1].end:
            gates.append(Gate(line, text, above - 1))
        else:
            gates.append(Gate(line, text, above if above < len(steps) and not is_mention else 0))
    return sorted(gates, key=lambda gate: gate[:3])


def _parts_of(step: Step) -> set[str]:
    """The numbers of the steps inside a task, which may count from 1 again."""
    return {name.number for detail in step.details if (name := usual_name_in(detail))}


def _gate_at(places: list[tuple[str, bool]], line: int, text: str, steps: Steps) -> Gate:
    clauses = [_CLAUSE_END.split(text, maxsplit=1)[0], *re.split(r",? and (?:again |also )?", text)]
    held = [0 for clause in clauses if clause.casefold().startswith("before ") and not _places(clause)]
    if not _PLAIN_LEAD.fullmatch(_PLACE.split(text, maxsplit=1)[0]) or _ANOTHER_STEP.search(text):
        held.append(0)
    for name, is_after in places:
        indexes = steps.indexes_by_number.get(name.casefold())
        if not indexes:
            # A gate before a step that is not there holds everything back.
            return Gate(line, text, 0, name if steps else None)
        held.append(indexes[0] + is_after)
    return Gate(line, text, min(held))


def _wordings(regions: Sequence[Region]) -> Iterator[Wording]:
    for region in regions:
        if region.label == "gate":
            yield from region.found(_under_gate_heading)
        for placed, following in zip_longest(region.passages, region.passages[1:]):
            yield from placed.found(_gate_rows, following.passage[0].text if following else "")


def _under_gate_heading(rows: Passage, opener: Row) -> list[Wording]:
    texts = [text for text in [opener.after_label, *(row.full_text for row in rows)] if text]
    # Beside a text that says where, the others only give reasons.
    placed = [text for text in texts if _places(text) or _GOES_ON.match(text)]
    return [Wording(opener.line, text) for text in placed or texts[:1] or [""]]


def _gate_rows(rows: Passage, text_after: str) -> list[Wording]:
    wordings = []
    for index, row in enumerate(rows):
        if row.label == "gate" or row.gate_in_text:
            said, below = (
                row.after_label or row.gate_in_text,
                rows[index + 1].text if index + 1 < len(rows) else text_after,
            )
            if not said:  # A list of gates may follow, of which the first is read below.
                items = takewhile(lambda each: each.kind == "item" and not each.box, rows[index + 1 :])
                further = [each.full_text for each in items if _GOES_ON.match(each.text) or _places(each.text)]
                wordings += [
                    Wording(row.line, text)
                    for text in further
                    if not (_GOES_ON.match(below) and text.startswith(below))
                ]
            rest = below if _GOES_ON.match(below) and not _places(said) else row.more
            own = f"{said} {rest}".strip(" |")
            # The next line may be the rest of its sentence, or something else. So it can only hold more back.
            whole = " ".join(filter(None, [said, row.more, *_rest_of_paragraph(rows, index)])).strip(" |")
            texts = [own] if _places(whole) in ([], _places(own)) else [whole] if _places(own) else [own, whole]
            wordings += [Wording(row.line, text) for text in texts]
        elif (after := _after_mention(row)) is not None:
            wordings.append(Wording(row.line, after, is_mention=True))
    return wordings


def _after_mention(row: Row) -> str | None:
    """A step such as "Add an approval gate" is work on one."""
    text = row.full_text or row.quote
    found = _MENTION.search(without_code(text)) if "gate" in text.lower() else None
    if not found or ((row.box or row.number) and _BUILDS.fullmatch(text, 0, found.start())):
        return None
    return text[found.end() :].strip(" *_")


def _rest_of_paragraph(rows: Passage, index: int) -> Iterator[str]:
    for above, row in ((rows[at - 1], rows[at]) for at in range(index + 1, len(rows))):
        if row.kind != "text" or row.label or row.line > above.end:
            return
        yield row.full_text


def _places(text: str) -> list[tuple[str, bool]]:
    """The steps that a gate stands at, each with whether it comes after it. Its reasons may mention others."""
    lead = len(_CLAUSE_END.split(text, maxsplit=1)[0])
    found: list[re.Match[str]] = []
    for place in _PLACE.finditer(text):
        is_next = found and _NEXT_IN_LIST.search(text, 0, place.start())
        if place.start() < lead or place["after"] or place["before"] or is_next:
            found.append(place)
    return [(name, bool(place["after"])) for place in found for name in re.findall(_NUMBER, place["numbers"], re.I)]
