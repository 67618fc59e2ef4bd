"""Moves a step to a new state, and records someone's word for its checks by hand."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from workdoc_grammar.dialects.dialect import StepState
from workdoc_grammar.edits.records import record_start
from workdoc_grammar.edits.steps import add_report, changed_step, find_step, set_state
from workdoc_grammar.errors import RefusedError, require
from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import needs_approval
from workdoc_grammar.queries.proof import unproved
from workdoc_grammar.work.start import Start
from workdoc_grammar.work.step import Step
from workdoc_lsp.gate.advice import with_path
from workdoc_lsp.gate.beginning import is_about_files, start_of_first_step
from workdoc_lsp.gate.ruling import how_to_prove
from workdoc_lsp.gate.step_marks import mark
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.store.target import Target
from workdoc_lsp.vcs.checkout import Checkout


class Word(NamedTuple):
    """Someone's report on a check by hand."""

    text: str
    passed: bool


class Moved(NamedTuple):
    """A step after its move."""

    step: Step
    how_to_prove: str
    """Empty unless it lacks evidence."""
    passed_a_gate: bool

    @property
    def summary(self) -> str:
        reminder = f" It has no passing evidence yet. {self.how_to_prove}" if self.how_to_prove else ""
        state = "has its record" if self.step.is_plan_check else f"is {self.step.state.replace('_', ' ')}"
        return f"{sentence_case(self.step.name)} {state}.{reminder}"


async def move_step(found: Found, target: Target, name: str, state: StepState, word: Word | None = None) -> Moved:
    """`name` may also be one of the plan's own checks, which takes only the `word`."""
    start = await asyncio.to_thread(_start_to_record, await target.read(), found, state)

    def move(plan: Plan) -> Plan:
        before = find_step(plan, name)
        advice = with_path(how_to_prove(before), found.path).rstrip(".")
        require(word or not before.is_plan_check, f"{before.name} is no step. {advice}")
        keeps_state = before.is_plan_check or (word and before.row.kind == "table" and not before.status)
        after = plan if keeps_state else set_state(plan, before, state)
        if word:
            after = add_report(after, changed_step(plan, after, before), word.text, passed=word.passed)
        with suppress(RefusedError):  # Git's history then has to tell.
            after = record_start(after, start) if start and not after.work.start else after
        return after

    before, plan = await target.commit(move, "Move a step")
    step = changed_step(before, plan, find_step(before, name))
    if (was := find_step(before, name)).state != step.state:
        in_hand = (
            was if state == "done" else next((each for each in before.work.steps if each.state == "in_progress"), None)
        )
        await asyncio.to_thread(mark, found._replace(plan=plan), in_hand)
    lacks_proof = (state == "done" or step.is_plan_check) and any(unproved(plan, step))
    is_held = state in ("in_progress", "done") and not step.is_plan_check and needs_approval(plan, step)
    return Moved(step, with_path(how_to_prove(step), found.path) if lacks_proof else "", is_held)


def _start_to_record(plan: Plan, found: Found, state: StepState) -> Start | None:
    """A mere tick adds nothing to another tool's plan."""
    begins = state == "in_progress" or (state == "done" and not plan.dialect.is_foreign)
    if not begins or plan.work.start or not is_about_files(plan):
        return None
    return start_of_first_step(plan, found.path, Checkout(found.workplace), is_over=state == "done")
