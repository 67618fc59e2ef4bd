"""The operations that add, move and edit steps."""

from dataclasses import dataclass

from workdoc_grammar.edits import steps
from workdoc_grammar.edits.moving import move_step
from workdoc_grammar.errors import require
from workdoc_grammar.markdown.paths import paths_in
from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import open_request
from workdoc_grammar.work.step import Step
from workdoc_lsp.passes.operations.operation import Applied, Effect, Requested
from workdoc_lsp.passes.operations.rebasing import Rebase


@dataclass(frozen=True, kw_only=True)
class _StepFields(Requested):
    is_strict = False
    action: str = ""
    target: str = ""
    text: str = ""
    verify: str = ""
    gate: bool = False
    """Put an approval gate before it."""


@dataclass(frozen=True)
class AddStep(_StepFields):
    before: int | str | None = None

    @property
    def intent(self) -> str:
        return "add a step"

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        _require_ours(plan)
        before = None if self.before is None else rebase.step(plan, self.before)
        after, index, renames = steps.add_step(plan, _draft(self), like=before), -1, dict[str, str]()
        if before:
            index = plan.work.steps.index(before)
            after, renames = move_step(after, after.work.steps[-1], after.work.steps[index], may_pass_gate=True)
        if self.gate:
            after = steps.add_gate(after, after.work.steps[index])
        rebase.renumbered(renames)
        return Applied(after, Effect.PLANNED, after.work.steps[index].name, changes_plan=True)


@dataclass(frozen=True)
class MoveStep(Requested):
    step: int | str
    before: int | str | None
    """None moves it to the end."""

    @property
    def intent(self) -> str:
        return f"move step {self.step}"

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        step, before = rebase.step(plan, self.step), None if self.before is None else rebase.step(plan, self.before)
        # Unless the person has asked for something, a step that moves ahead of a gate takes a gate with it.
        was_asked = open_request(rebase.snapshot) or any(each.state == "answered" for each in rebase.snapshot.comments)
        after, renames = move_step(plan, step, before, may_pass_gate=bool(was_asked or self.for_ is not None))
        rebase.renumbered(renames)
        return Applied(after, Effect.MOVED, step.name, changes_plan=True)


@dataclass(frozen=True)
class EditStep(_StepFields):
    step: int | str
    state: str = ""

    @property
    def intent(self) -> str:
        return f"change step {self.step}"

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        _require_ours(plan)
        step = rebase.step(plan, self.step)
        index, changes = plan.work.steps.index(step), (self.text, self.target, self.verify, self.state, self.gate)
        require(any(changes), "it gives no text, target, verify, state or gate")
        require(step.state != "done", f"{step.name} is done, and stays as it is")
        require(self.state in ("", "skipped", "pending"), "a pass can only set a step to skipped or pending")
        after = steps.revise_step(plan, step, _draft(self, step, steps.own_words(plan, step)))
        if self.state:
            after = steps.set_state(after, after.work.steps[index], "skipped" if self.state == "skipped" else "pending")
        if self.gate:
            after = steps.add_gate(after, after.work.steps[index])
        return Applied(after, Effect.REVISED, step.name, changes_plan=True)


def _require_ours(plan: Plan) -> None:
    require(not plan.dialect.is_foreign, f"the steps of a {plan.dialect.tool} plan are left to that tool; use `revise`")


def _draft(fields: _StepFields, old: Step | None = None, old_words: str = "") -> steps.StepDraft:
    """`Edit` and `a.py` and `log it` become "Edit `a.py`: log it"."""
    text = fields.text.strip()
    target = fields.target.strip("` ")
    if text and not target and old and old.targets and not paths_in(text) and ": " in old.text:
        text = f"{old.text.partition(': ')[0]}: {text}"
    elif target and old and old.targets and not text and fields.action in ("", old.action):
        text = old_words.replace(old.targets[0], target, 1)
    elif target and target not in text:
        action = fields.action or (old and old.action) or "edit"
        text = text or old_words.split(": ", 1)[-1]
        text = f"{sentence_case(action)} `{target}`" + (f": {text}" if text else "")
    return steps.StepDraft(text, fields.verify.strip())
