"""Recognises a workdoc by its text alone: a declaration in front matter, or a work record."""

import re

from workdoc_grammar.layout.labels import STATE_LABELS
from workdoc_grammar.layout.row_reader import GATE
from workdoc_grammar.markdown.inline import without_code
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.plan import Plan
from workdoc_grammar.work.regions import Region

_DECLARATION = pattern(r"""workdoc\s*:\s*["']?(?:(true|yes)|false|no)\b""", re.I)
_TELLING_KEYS = (
    {"next_action"},
    {"evidence_needed"},
    {"human_checkpoint"},
    {"goal", "invariants"},
    {"goal", "unknowns"},
)


def declared(plan: Plan) -> bool | None:
    """What `workdoc:` in the front matter says, if it is there."""
    top = plan.parts[0].section
    for line in top.lines[: top.front_matter_end]:
        if declaration := _DECLARATION.match(line):
            return bool(declaration[1])
    return None


def has_work_record(plan: Plan) -> bool:
    """Whether it has a work state, a drawn plan card or a gate.

    Any essay may have a Goal, Facts or Invariants, so a work state needs several keys, and one that essays lack.
    """
    regions = plan.work.regions
    keys = {region.label for region in regions} & set(STATE_LABELS)
    is_state = len(keys) > 1 and any(keys >= telling for telling in _TELLING_KEYS)
    cards = (region for region in plan.work.named("steps") if region.is_labelled and _is_drawn(region))
    # A gate that is only mentioned in a sentence does not count, unless there are steps for it to hold back.
    lines = (plan.line(gate.line) for gate in plan.work.gate_wordings)
    gates = (_is_meant(line, has_steps=bool(plan.work.step_runs)) for line in lines)
    return is_state or any(cards) or any(gates)


def _is_meant(line: str, *, has_steps: bool) -> bool:
    """Whether a gate is real: not in a code span and, without steps, not quoted, listed, indented or a mere heading."""
    if has_steps:
        return "gate" in without_code(line).casefold()
    gate = GATE.match(line)
    return bool(gate and line.lstrip("# ").lstrip("*_")[:1] in "Aa" and line[0] != " " and line[gate.end() :].strip())


def _is_drawn(region: Region) -> bool:
    is_named_plan = region.opener is not None and region.opener.text.upper().startswith("PLAN")
    return is_named_plan and any(row.is_framed or row.kind == "rule" for row in region.rows[:1])
