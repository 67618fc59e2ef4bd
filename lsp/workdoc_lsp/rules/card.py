"""The plan card and the evidence index: what was intended, decided and proved, as titled lists of plain lines."""

import re
from typing import NamedTuple

from workdoc_grammar.approval import standing
from workdoc_grammar.inline import plain
from workdoc_grammar.plan import Plan
from workdoc_grammar.statements import binding_statements
from workdoc_grammar.text import counted, sentence_case, shorten
from workdoc_grammar.work.step import Step
from workdoc_lsp.rules.overview import STEP_SIGNS, counts_line, progress_line, waiting_for_human

Rows = dict[str, list[str]]

_STANDINGS = {"none": "Not approved", "stale": "Changed since it was approved"}


class Card(NamedTuple):
    title: str
    card: Rows
    evidence_index: Rows


def build_card(plan: Plan, file_name: str) -> Card:
    work = plan.work

    def texts(key: str) -> list[str]:
        return [plain(item.text) for item in work.items(key)]

    live = work.unskipped_steps
    changing = list(dict.fromkeys([f.name for f in work.files if f.changes] + [t for s in live for t in s.targets]))
    staying = [file.name for file in work.files if not file.changes]
    card = {
        "steps": [f"{STEP_SIGNS[step.state]} {step.label}" for step in work.steps],
        "files": changing + [f"{name} (unchanged)" for name in staying],
        "risks": texts("risks"),
        "cost": _costs(plan, texts("cost")),
        "gate": [sentence_case(plain(gate.text)) or "Before any work" for gate in work.gates],
    }
    index = {
        "intent": texts("goal") + [f"Invariant: {text}" for text in texts("invariants")],
        "decisions": [
            f"{found.fork.label} {plain(found.text)}" if found.fork else plain(found.text)
            for found in binding_statements(plan)
            if found.fork or found.kind == "decision"
        ],
        "evidence": [_evidence(step) for step in live if step.evidence or step.verifies]
        + [f"{'Met' if item.is_ticked else 'Needed'}: {plain(item.text)}" for item in work.items("evidence_needed")],
        "status": _status(plan)
        + [f"Next: {text}" for text in texts("next_action")]
        + [f"Unknown: {t}" for t in texts("unknowns")],
        "impact": [f"{counted(len(changing), 'file')} to change, {len(staying)} to leave"]
        if changing or staying
        else [],
    }
    return Card(plan.title or file_name, card, index)


def _costs(plan: Plan, texts: list[str]) -> list[str]:
    opener = next((region.opener for region in plan.work.named("cost")), None)
    in_credits = opener and "credit" in opener.text.casefold()
    return [counted(int(text), "credit") if in_credits and re.fullmatch(r"\d{1,99}", text) else text for text in texts]


def _evidence(step: Step) -> str:
    latest = step.evidence[-1].text if step.evidence else f"none yet ({step.verifies[0].text})"
    return f"{sentence_case(step.name)}: {plain(latest)}"


def _status(plan: Plan) -> list[str]:
    work = plan.work
    lines = [f"Forks: {counts_line(plan)}"] * bool(plan.forks or work.questions) + [progress_line(plan)] * bool(
        work.steps
    )
    if work.gates or work.approvals:
        lines.append(_STANDINGS.get(standing(plan)) or plain(work.approvals[-1].text))
    return lines + [f"Needs you: {item.text}" for item in waiting_for_human(plan)]


def inert(text: str) -> str:
    """Plain text, escaped so that Markdown makes no link, image, tag, mention or icon of it."""
    return re.sub(r"[\\`*_\[\]<>!$&~|#@]|:(?=//)|(?<=www)\.", r"\\\g<0>", text)


def as_markdown(card: Card) -> str:
    paragraphs = [f"## {inert(shorten(card.title, 200))}"]
    for name, lines in card.card.items():
        if lines:
            paragraphs += [f"**{sentence_case(name)}**", "\n".join(f"- {inert(line)}" for line in lines)]
    rows = [
        f"| {sentence_case(name)} | {'<br>'.join(map(inert, lines))} |"
        for name, lines in card.evidence_index.items()
        if lines
    ]
    table = ["\n".join(["| Evidence index | |", "| --- | --- |", *rows])] if rows else []
    return "\n\n".join(paragraphs + table) + "\n"
