"""The `amend` operation, by which an agent asks for other terms while the approval stands."""

from dataclasses import dataclass, field

from workdoc_grammar.edits.amendments import as_written, check_named, propose
from workdoc_grammar.edits.steps import find_step
from workdoc_grammar.edits.writing import as_line
from workdoc_grammar.errors import RefusedError, require
from workdoc_grammar.markdown.inline import as_code
from workdoc_grammar.markdown.text import listed, shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.amendments import Amended
from workdoc_grammar.work.checks import Verify
from workdoc_grammar.work.step import Step
from workdoc_lsp.passes.operations.operation import Applied, Effect, Operation
from workdoc_lsp.passes.operations.rebasing import Rebase


@dataclass(frozen=True)
class Amend(Operation):
    reason: str
    step: int | str | None = None
    """The step to change, or that needs the files. With none, `text` and `verify` are a new step's."""
    text: str = ""
    verify: str = ""
    replaces: str = ""
    """The check that `verify` replaces, where the step has several."""
    before: int | str | None = None
    skip: int | str | None = None
    allow: list[str] = field(default_factory=list)

    @property
    def intent(self) -> str:
        return "propose an amendment"

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        step, before, skip = (
            None if each is None else _name(plan, rebase.step(plan, each))
            for each in (self.step, self.before, self.skip)
        )
        text, verify = as_line(self.text), as_line(self.verify)
        require(step or text or not verify, "`verify` needs the `step` to check, or the `text` of a new one")
        require(not self.replaces or (step and verify), "`replaces` needs the `step`, and its new `verify`")
        require(not before or (text and not step), "`before` is for a new step: give its `text`, and no `step`")
        changes = [Amended("reword", step, text) if step else Amended("add", before, text)] if text else []
        changes += [Amended("check", step, verify)] if verify else []
        if step and verify and (old := self._old_check(find_step(plan, step))):
            changes.append(Amended("replace", text=as_written(old)))
        changes += [Amended("skip", skip)] if skip else []
        if self.allow:
            in_hand = (_name(plan, each) for each in plan.work.steps if each.state == "in_progress" and not text)
            files = ", ".join(as_code(name.strip("` ")) for name in self.allow)
            changes.append(Amended("allow", step or next(in_hand, None), as_line(files)))
        after, added = propose(plan, self.reason, changes)
        return Applied(after, Effect.PROPOSED, f"“{shorten(added.title, 40)}”")

    def _old_check(self, step: Step) -> Verify | None:
        if self.replaces:
            return check_named(step, self.replaces)
        if len(step.verifies) > 1:
            checks = listed([f"“{as_written(each)}”" for each in step.verifies])
            raise RefusedError(f"{step.name} has the checks {checks}; say which one `verify` `replaces`")
        return next(iter(step.verifies), None)


def _name(plan: Plan, step: Step) -> str:
    name = plan.work.steps.name_of(step)
    require(name != f"L{step.line + 1}", f"{step.name} has no number of its own; change the plan itself")
    return name
