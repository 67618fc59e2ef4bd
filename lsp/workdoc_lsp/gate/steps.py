"""Moves a step to a new state."""

from typing import NamedTuple

from workdoc_grammar.dialects.dialect import StepState
from workdoc_grammar.edits.steps import add_report, changed_step, find_step, set_state
from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.work.step import Step
from workdoc_lsp.gate.ruling import how_to_prove
from workdoc_lsp.gate.turn import needs_approval
from workdoc_lsp.store.target import Target


class Moved(NamedTuple):
    step: Step
    how_to_prove: str
    """Empty unless it lacks evidence."""
    passed_a_gate: bool

    @property
    def summary(self) -> str:
        reminder = f" It has no passing evidence yet. {self.how_to_prove}" if self.how_to_prove else ""
        return f"{sentence_case(self.step.name)} is {self.step.state.replace('_', ' ')}.{reminder}"


async def move_step(
    target: Target, name: str, state: StepState, evidence: str | None = None, *, passed: bool | None = None
) -> Moved:
    def move(plan: Plan) -> Plan:
        before = find_step(plan, name)
        after = set_state(plan, before, state)
        if evidence is None:
            return after
        return add_report(after, changed_step(plan, after, before), evidence, passed=passed)

    plan = (await target.commit(move, "Move a step")).after
    step = find_step(plan, name)
    has_begun = state in ("in_progress", "done")
    return Moved(step, how_to_prove(step) if step.lacks_evidence else "", has_begun and needs_approval(plan, step))
