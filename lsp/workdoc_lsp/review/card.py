"""Builds the plan card and the evidence index: what was intended, decided and proved, as lists of plain lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from workdoc_grammar.layout.labels import Label
from workdoc_grammar.markdown.inline import CODE_SPAN, as_code, outside_code, plain
from workdoc_grammar.markdown.text import counted, sentence_case, shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.proof import proof_of
from workdoc_grammar.queries.statements import binding_statements
from workdoc_grammar.queries.terms import is_accepted, terms_of
from workdoc_grammar.work.step import Step
from workdoc_lsp.editing.escaping import inert
from workdoc_lsp.gate.progress import STEP_SIGNS, GateView, counts_line, progress_line, verdict_of
from workdoc_lsp.gate.terms_shown import MISSING, terms_rows
from workdoc_lsp.gate.turn import Turn, turn_shown

_STANDINGS = {"none": "Not approved", "stale": "Its approval is stale"}
_UNPROVED = {"outdated": " (out of date)", "missing": " (does not prove it)"}


class Line(NamedTuple):
    """One line of the card."""

    source: str
    """Plain words, and code spans."""
    needs_person: bool = False

    @property
    def text(self) -> str:
        return CODE_SPAN.sub(lambda span: span[2].strip(), self.source)


Rows = dict[str, list[Line]]


class Card(NamedTuple):
    """A plan's summary: the rows of the card (`intended`) and of the evidence index (`proved`)."""

    title: str
    intended: Rows
    proved: Rows
    terms: dict[str, list[str]]

    @property
    def card(self) -> dict[str, list[str]]:
        return _as_texts(self.intended)

    @property
    def evidence_index(self) -> dict[str, list[str]]:
        return _as_texts(self.proved)


def _words(markdown: str) -> str:
    return plain(markdown, keeps_code=True)


def _as_texts(rows: Rows) -> dict[str, list[str]]:
    return {name: [line.text for line in lines] for name, lines in rows.items()}


def build_card(plan: Plan, file_name: str, gate: GateView | None = None, *, is_presented: bool = False) -> Card:
    work, turn = plan.work, turn_shown(plan, is_presented=is_presented)

    def lines(label: Label, lead: str = "") -> list[Line]:
        return [Line(lead + _words(item.text)) for item in work.items(label)]

    terms, live = terms_of(plan), [*work.unskipped_steps, *work.checks]
    changing = terms.scope
    staying = [entry.names[0] for entry in terms.protected if not entry.is_aside]
    intended = {
        "steps": [Line(f"{STEP_SIGNS[step.state]} {step.label_with_code}") for step in work.steps],
        "files": [Line(as_code(name)) for name in changing]
        + [Line(f"{as_code(name)} (unchanged)") for name in staying],
        "risks": lines("risks"),
        "cost": [Line(_cost(plan, _words(item.text))) for item in work.items("cost")],
        "gate": [Line(sentence_case(_words(each.text)) or "Before any work") for each in work.gates],
    }
    needed = [
        Line(f"{'Met' if item.is_ticked else 'Needed'}: {_words(item.text)}") for item in work.items("evidence_needed")
    ]
    impact = Line(f"{counted(len(changing), 'file')} to change, {len(staying)} to leave")
    proved = {
        "intent": lines("goal") + lines("invariants", "Invariant: "),
        "decisions": [
            Line(f"{found.fork.label} {_words(found.text)}" if found.fork else _words(found.text))
            for found in binding_statements(plan)
            if found.fork or found.kind == "decision"
        ],
        "evidence": [Line(_evidence(plan, step, gate)) for step in live if step.evidence or step.verifies] + needed,
        "status": [*_status(plan, turn, gate), *lines("next_action", "Next: "), *lines("unknowns", "Unknown: ")],
        "impact": [impact] if changing or staying else [],
    }
    return Card(plan.title or file_name, intended, proved, terms_rows(plan))


def _cost(plan: Plan, text: str) -> str:
    in_credits = "credit" in plan.work.openers("cost")[0].text.casefold()
    return counted(int(text), "credit") if in_credits and re.fullmatch(r"\d{1,99}", text) else text


def _evidence(plan: Plan, step: Step, gate: GateView | None) -> str:
    latest = step.evidence[-1].text if step.evidence else f"none yet ({step.verifies[0].text})"
    proof = proof_of(plan, step, gate.tree) if gate and step.evidence else None
    return f"{sentence_case(step.name)}: {_words(latest)}{_UNPROVED.get(proof or '', '')}"


def _status(plan: Plan, turn: Turn, gate: GateView | None) -> Iterator[Line]:
    work = plan.work
    if asked := [thread for thread in plan.threads if thread.kind != "comment"]:
        yield Line(f"Forks: {counts_line(asked)}")
    if work.steps:
        yield Line(progress_line(plan))
    if work.approvals or terms_of(plan).first_held is not None:
        yield Line(_STANDINGS.get(verdict_of(plan) or "none") or _words(work.approvals[-1].text))
    if is_accepted(plan) and (accepted := work.record.acceptance):
        yield Line(f"Accepted by {accepted.name} on {accepted.date}")
        yield from [Line(f"Waived: {accepted.waived}")] if accepted.waived else []
    for duty in turn.for_person:
        if not duty.thread or duty.thread.kind != "comment":
            yield Line(f"Needs you: {duty.text}", needs_person=True)
    if gate:
        yield Line(f"Gate: {gate.verdict}. {gate.reasons[0]}", needs_person=gate.verdict == "stop")


def as_markdown(card: Card) -> str:
    paragraphs = [f"## {inert(shorten(card.title, 200))}"]
    proved = dict(card.proved)
    # Decisions are a list and not a table cell, since a reviewer must read them one by one.
    terms = {name: [Line(as_code(each)) for each in card.terms.get(name, [])] for name in ("checks", "already changed")}
    terms[MISSING] = list(map(Line, card.terms.get(MISSING, [])))
    for name, lines in {"decisions": proved.pop("decisions"), **card.intended, **terms}.items():
        if lines:
            paragraphs += [f"**{sentence_case(name)}**", "\n".join(f"- {_as_item(line)}" for line in lines)]
    rows = [
        f"| {sentence_case(name)} | {'<br>'.join(map(_in_cell, lines))} |" for name, lines in proved.items() if lines
    ]
    if rows:
        paragraphs.append("\n".join(["| Evidence index | |", "| --- | --- |", *rows]))
    return "\n\n".join(paragraphs) + "\n"


def _as_item(line: Line) -> str:
    """The line as a list item's text, with a leading number or bullet escaped so that it starts no nested list."""
    return re.sub(r"^(\d+)(?=[.)] )|^(?=[-+] )", r"\g<0>\\", outside_code(line.source, inert))


def _in_cell(line: Line) -> str:
    """In a table, a bar ends the cell even inside a code span."""
    return re.sub(r"(?<!\\)\|", r"\\|", outside_code(line.source, inert))
