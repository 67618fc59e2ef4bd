"""Works out a plan's terms: what the gate will hold the work to. They are shown to the person, who signs them."""

from collections.abc import Sequence
from typing import NamedTuple

from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.markdown.text import digest
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.plan import Plan
from workdoc_grammar.work.file_entries import FileEntry
from workdoc_grammar.work.items import Item
from workdoc_grammar.work.start import Start
from workdoc_grammar.work.step import Step


class Terms(NamedTuple):
    """All that the gate takes from a plan's words."""

    steps: Sequence[Step]
    first_held: int | None
    """The index of the first step that needs approval. None if the plan needs none."""
    checks: Sequence[Step]
    """The plan's own."""
    to_change: Sequence[FileEntry]
    protected: Sequence[FileEntry]
    checkpoints: Sequence[Item]
    evidence_needed: Sequence[Item]

    @property
    def scope(self) -> list[str]:
        """The files that are listed to change, and those that the steps name. A skipped step names none."""
        listed = (name for entry in self.to_change for name in entry.names)
        named = (name for step in self.steps if step.state != "skipped" for name in step.named_files)
        return list(dict.fromkeys([*listed, *named]))


@remembered
def terms_of(plan: Plan) -> Terms:
    work = plan.work
    return Terms(
        work.steps,
        first_held(plan),
        work.checks,
        [entry for entry in work.file_entries if entry.changes and not entry.is_aside],
        [entry for entry in work.file_entries if not entry.changes],
        work.checklist("human_checkpoint"),
        work.checklist("evidence_needed"),
    )


@remembered
def first_held(plan: Plan) -> int | None:
    """The index of the first step that needs approval, or None if the plan needs none."""
    work = plan.work
    if plan.dialect.needs_approval or work.unread_verdict:
        return 0
    if work.gate_wordings:
        return min(gate.first_step for gate in work.gates)
    if work.waives_approval:
        return None
    has_work = not plan.dialect.is_foreign and (work.step_runs or any(each.changes for each in work.file_entries))
    return 0 if has_work or work.approvals else None


def frees_steps(before: Plan, after: Plan) -> bool:
    """Whether an edit lets work begin, in a plan whose steps all needed approval though no gate said so."""
    return bool(before.work.step_runs) and not before.work.gates and first_held(before) == 0 != first_held(after)


def terms_digest(plan: Plan, start: Start | None) -> str:
    """Saved plans hold it. With it, an approval cannot stand for other terms, whatever its other digest leaves out."""
    return digest(repr((_as_signed(plan), start and tuple(start))))


def acceptance_digest(plan: Plan) -> str:
    """Of the terms, with the words of each step. A later request for changes alters it too."""
    steps = [wording(f"{step.text} {step.more}") for step in plan.work.steps]
    return digest(repr((_as_signed(plan), steps, sum(each.verdict != "approved" for each in plan.work.approvals))))


@remembered
def is_accepted(plan: Plan) -> bool:
    """Whether the person has accepted the work, and the terms are still those of then."""
    acceptance = plan.work.record.acceptance
    return acceptance is not None and acceptance.terms == acceptance_digest(plan)


@remembered
def _as_signed(plan: Plan) -> str:
    work = plan.work
    steps = sorted((start + line, said) for start, run in work.step_runs for line, said in run.read(_said_in))
    terms = (
        [said for _, said in steps],
        [gate.first_step for gate in work.gates],
        work.waives_approval,
        [said for _, said in _said_in(work.checks)],
        [(entry.names[-1], entry.changes, entry.is_aside, entry.is_outright) for entry in work.file_entries],
        [len(work.checklist(label)) for label in ("human_checkpoint", "evidence_needed")],
    )
    return digest(repr(terms))


def _said_in(steps: Sequence[Step]) -> list[tuple[int, str]]:
    def checks(step: Step) -> list[tuple[str, bool]]:
        return [(each.as_signed or wording(each.text), each.must_fail) for each in step.verifies]

    return [
        (step.line, digest(repr((step.action, step.targets, step.named_files, checks(step), step.is_optional))))
        for step in steps
    ]
