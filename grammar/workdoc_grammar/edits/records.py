"""Writes the records that the gate reads: a command's run, where the work began, and its acceptance."""

import re

from workdoc_grammar.edits.notes import add_section, same_work
from workdoc_grammar.edits.steps import add_evidence, changed_step
from workdoc_grammar.edits.writing import as_line, replace_columns
from workdoc_grammar.errors import require
from workdoc_grammar.markdown.text import today
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.terms import acceptance_digest, is_accepted, terms_digest
from workdoc_grammar.work.acceptance import Acceptance
from workdoc_grammar.work.checks import Verify
from workdoc_grammar.work.evidence import Evidence, Record, naming, of_run
from workdoc_grammar.work.start import Start
from workdoc_grammar.work.step import Step

_UNKNOWN_CHECK = "reworded"


def record_run(plan: Plan, step: Step, verify: Verify, run: Record, commit: str | None) -> Plan:
    """Puts the run in the place of its command's earlier ones, and drops those of commands that the step has lost."""
    earlier = step.latest(verify)
    failures = 0 if run.passed else 1 + (earlier.record.failures if earlier else 0)
    kept = {each for other in step.runnable if not verify.is_same_command(other) for each in step.runs_of(other)}
    after = plan
    for old in reversed([each for each in step.evidence if each.record.source == "run" and each not in kept]):
        after = _without(after, old)
    run = run._replace(command=verify.name, must_fail=verify.must_fail, failures=failures)
    after = add_evidence(after, changed_step(plan, after, step), of_run(run, commit))
    recorded = changed_step(plan, after, step).runs_of(verify)
    require(any(each.record == run for each in recorded), f"the run of {step.name} cannot be written into the plan")
    return _same_terms(plan, after)


def _without(plan: Plan, run: Evidence) -> Plan:
    """A run stays if a comment or other text hangs on it."""
    below = next((line for line in range(run.end, plan.line_count) if plan.line(line).strip()), run.end)
    is_nested = _margin(plan.line(below)) > _margin(plan.line(run.line)) and plan.line(below).strip()
    if is_nested or any(run.line <= comment.line < run.end for comment in plan.comments):
        return plan
    # A paragraph of its own takes a blank line with it.
    is_apart = not plan.line(run.line - 1).strip() and not plan.line(run.end).strip()
    return plan.spliced(run.line - is_apart, run.end, [])


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip())


def record_start(plan: Plan, start: Start) -> Plan:
    after = same_work(plan, add_section(plan, "work_record", f"Work began on {today()}.\n{start.as_record}"))
    require(after.work.record.start == start)
    return _same_terms(plan, after)


def record_acceptance(plan: Plan, acceptance: Acceptance) -> Plan:
    """Fills in the digest of the terms."""
    # Without a colon, no line of it can be taken for a label, however it is wrapped.
    name, waived = (as_line(words).replace(":", " –") for words in (acceptance.name, acceptance.waived))
    acceptance = acceptance._replace(name=name, waived=" ".join(waived.split()), terms=acceptance_digest(plan))
    after = same_work(plan, add_section(plan, "work_record", acceptance.as_record))
    require(is_accepted(after), "the acceptance cannot be written into this plan")
    return after


def void_reworded(plan: Plan, approved: Plan | None) -> Plan:
    """A typed "passed" names no check. This marks those whose check was not in the text that was last `approved`."""
    steps = [*approved.work.steps, *approved.work.checks] if approved else []
    known = {step.mark_of(verify) for step in steps for verify in step.by_hand}
    after = plan
    for step in [*plan.work.steps, *plan.work.checks]:
        for each in step.evidence:
            is_typed = each.record.source == "hand" and each.record.passed and not each.record.marks
            word = re.search(r"(?i)passed(?: by hand)?", plan.line(each.line))
            if is_typed and word and step.mark_of(step.check_above(each)) not in known:
                after = replace_columns(after, each.line, (word.end(), word.end()), f" {naming([_UNKNOWN_CHECK])}")
    return same_work(plan, after)


def _same_terms(before: Plan, after: Plan) -> Plan:
    require(terms_digest(before, None) == terms_digest(after, None), "that would change the plan's terms")
    return after
