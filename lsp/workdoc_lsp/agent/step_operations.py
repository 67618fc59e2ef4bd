"""`add_step` and `edit_step`."""

from workdoc_grammar.edits import steps
from workdoc_grammar.edits.guard import require
from workdoc_grammar.paths import paths_in
from workdoc_grammar.plan import Plan
from workdoc_grammar.text import sentence_case
from workdoc_grammar.work.step import Step
from workdoc_lsp.agent.operations import AddStep, EditStep


def _draft(fields: AddStep | EditStep, old: Step | None = None) -> steps.StepDraft:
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


def add_step(plan: Plan, operation: AddStep) -> tuple[Plan, Step]:
    after = steps.add_step(plan, _draft(operation))
    after = steps.add_gate(after, after.work.steps[-1]) if operation.gate else after
    return after, after.work.steps[-1]


def edit_step(snapshot: Plan, start: Plan, plan: Plan, operation: EditStep) -> tuple[Plan, Step]:
    """`start` is the current text before this pass's first operation."""
    name = str(operation.step)
    step = steps.find_step(plan, name)
    seen, found = ([_wording(each) for each in version.work.step_named(name)] for version in (snapshot, start))
    changes = operation.text, operation.target, operation.verify, operation.state, operation.gate
    require(any(changes), "it gives no text, target, verify, state or gate")
    require(step.state != "done", f"{step.name} is done, and stays as it is")
    require(seen == found, f"{step.name} changed meanwhile")
    require(operation.state in ("", "skipped", "pending"), "a pass can only set a step to skipped or pending")
    after = steps.revise_step(plan, step, _draft(operation, step))
    if operation.state:
        after = steps.set_state(
            after, steps.find_step(after, name), "skipped" if operation.state == "skipped" else "pending"
        )
    return steps.add_gate(after, steps.find_step(after, name)) if operation.gate else after, step


def _wording(step: Step) -> object:
    return step.text, step.state, step.details, [verify.text for verify in step.verifies]
