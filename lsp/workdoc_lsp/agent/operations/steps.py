"""The operations on steps."""

from dataclasses import dataclass

from workdoc_grammar.edits import steps
from workdoc_grammar.errors import require
from workdoc_grammar.markdown.paths import paths_in
from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.work.step import Step
from workdoc_lsp.agent.operations.operation import Applied, Effect, Rebase


@dataclass(frozen=True, kw_only=True)
class _StepFields:
    action: str = ""
    target: str = ""
    text: str = ""
    verify: str = ""
    gate: bool = False
    """Put an approval gate before it."""


@dataclass(frozen=True)
class AddStep(_StepFields):
    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        _require_ours(plan)
        after = steps.add_step(plan, _draft(self))
        if self.gate:
            after = steps.add_gate(after, after.work.steps[-1])
        return Applied(after, Effect.PLANNED, after.work.steps[-1].name)


@dataclass(frozen=True)
class EditStep(_StepFields):
    step: int | str
    state: str = ""

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        _require_ours(plan)
        name = str(self.step)
        step = steps.find_step(plan, name)
        changes = self.text, self.target, self.verify, self.state, self.gate
        require(any(changes), "it gives no text, target, verify, state or gate")
        require(step.state != "done", f"{step.name} is done, and stays as it is")
        require(_wording(rebase.snapshot, name) == _wording(rebase.start, name), f"{step.name} changed meanwhile")
        require(self.state in ("", "skipped", "pending"), "a pass can only set a step to skipped or pending")
        after = steps.revise_step(plan, step, _draft(self, step))
        if self.state:
            after = steps.set_state(
                after, steps.find_step(after, name), "skipped" if self.state == "skipped" else "pending"
            )
        if self.gate:
            after = steps.add_gate(after, steps.find_step(after, name))
        return Applied(after, Effect.REVISED, step.name)


def _require_ours(plan: Plan) -> None:
    require(not plan.dialect.is_foreign, f"the steps of a {plan.dialect.tool} plan are left to that tool")


def _wording(plan: Plan, name: str) -> object:
    found = plan.work.step_named(name)
    return [(step.text, step.state, step.details, [verify.text for verify in step.verifies]) for step in found]


def _draft(fields: _StepFields, old: Step | None = None) -> steps.StepDraft:
    """`Edit` and `a.py` and `log it` become "Edit `a.py`: log it"."""
    text = fields.text.strip()
    target = fields.target.strip("` ")
    if text and not target and old and old.targets and not paths_in(text) and ": " in old.text:
        text = f"{old.text.partition(': ')[0]}: {text}"
    elif target and old and old.targets and not text and fields.action in ("", old.action):
        text = old.text.replace(old.targets[0], target, 1)
    elif target and target not in text:
        action = fields.action or (old and old.action) or "edit"
        text = text or (old.text.split(": ", 1)[-1] if old else "")
        text = f"{sentence_case(action)} `{target}`" + (f": {text}" if text else "")
    return steps.StepDraft(text, fields.verify.strip())
