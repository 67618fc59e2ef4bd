"""Lists the lint rules, runs them over a plan, and applies their safe fixes."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial

from workdoc_grammar.edits.repairs import dismiss
from workdoc_grammar.errors import RefusedError
from workdoc_grammar.plan import Plan
from workdoc_lsp.lint.action import Action
from workdoc_lsp.lint.contradictions import contradiction
from workdoc_lsp.lint.earlier import Earlier
from workdoc_lsp.lint.finding import Finding, Severities
from workdoc_lsp.lint.rule import Rule
from workdoc_lsp.lint.threads import (
    ambiguous_input,
    awaiting_agent,
    changed_decision,
    duplicate_number,
    merge_conflict,
    misplaced_answer,
    missing_input,
    status_mismatch,
    unanswered_fork,
    unclosed_block,
    unknown_reference,
    unlabelled_comment,
    unread_edit,
    unread_question,
    unsettled_comment,
)
from workdoc_lsp.lint.work import (
    compound_step,
    gate_bypassed,
    missing_evidence,
    missing_target,
    missing_verification,
    needs_gate,
    stale_approval,
    unconfirmed_decision,
    unread_step,
)

FAILED_RULE = "failed-rule"
"""The code of the error that stands in for a rule's findings. No setting turns it off."""

RULES: dict[str, Rule] = {
    module.RULE.code: module.RULE
    for module in (
        unanswered_fork,
        awaiting_agent,
        unsettled_comment,
        unlabelled_comment,
        changed_decision,
        misplaced_answer,
        unread_edit,
        unread_question,
        unread_step,
        missing_input,
        status_mismatch,
        unclosed_block,
        merge_conflict,
        ambiguous_input,
        duplicate_number,
        unknown_reference,
        contradiction,
        unconfirmed_decision,
        missing_verification,
        compound_step,
        missing_evidence,
        missing_target,
        needs_gate,
        gate_bypassed,
        stale_approval,
    )
}


def _go_on() -> None:
    pass


def check(
    plan: Plan,
    severities: Severities,
    exists: Callable[[str], bool] | None = None,
    earlier: Earlier | None = None,
    checkpoint: Callable[[], None] = _go_on,
) -> list[Finding]:
    """Every finding that is neither turned off nor dismissed, in document order.

    `checkpoint` is called often, and may raise to abandon the work.
    """
    findings = []
    for rule in RULES.values():
        checkpoint()
        findings += run_rule(rule, plan, severities, exists, earlier, checkpoint)
    return sorted(findings, key=lambda finding: finding.span)


def run_rule(
    rule: Rule,
    plan: Plan,
    severities: Severities,
    exists: Callable[[str], bool] | None = None,
    earlier: Earlier | None = None,
    checkpoint: Callable[[], None] = _go_on,
) -> list[Finding]:
    configured = severities.get(rule.code)
    if configured == "off" or (rule.is_convention and plan.dialect.is_foreign):
        return []
    dismissals = cache(partial(_dismissals, plan, rule.code))

    def is_dismissed(line: int) -> bool:
        checkpoint()
        places = dismissals(plan.index_at(line))
        return bool(places) and (None in places or _step_line(plan, line) in places)

    def findings() -> Iterable[Finding]:
        if rule.check_files and exists:
            return rule.check_files(plan, exists)
        return rule.check_history(plan, earlier) if rule.check_history and earlier else rule.check(plan)

    try:
        return [
            found._replace(severity=configured or found.severity or rule.severity, code=rule.code)
            for found in findings()
            if not any(map(is_dismissed, found.lines))
        ]
    except Exception:
        import logging  # Slow to load, and almost never needed.

        logging.getLogger(__name__).exception("The rule %s failed; its findings are left out.", rule.code)
        message = f"The rule {rule.code} failed, so the plan is not fully checked. Please report this."
        return [Finding(plan.line_span(0), message, "error", FAILED_RULE)]


def _dismissals(plan: Plan, code: str, index: int) -> set[int | None]:
    """The lines of the steps in which `code` is dismissed. None stands for the whole fork or section."""
    ignores = plan.parts[index].section.ignores
    return {_step_line(plan, plan.starts[index] + offset) for offset, name in ignores if name == code}


def _step_line(plan: Plan, line: int) -> int | None:
    step = plan.work.step_at(line)
    return step.line if step else None


def fixes(plan: Plan, finding: Finding) -> Iterable[Action]:
    return () if finding.code == FAILED_RULE else RULES[finding.code].fixes(plan, finding)


def dismissal(plan: Plan, finding: Finding) -> Action | None:
    if finding.code == FAILED_RULE or RULES[finding.code].is_routine:
        return None
    return Action(f"Dismiss {finding.code} here", lambda: dismiss(plan, finding.span.line, finding.code))


def apply_safe_fixes(plan: Plan, severities: Severities) -> tuple[Plan, int]:
    """The plan with every safe fix applied, and how many that was."""
    count = 0
    # From the bottom up, so that no fix moves a finding that is still to come. Numbers go top down, in order.
    findings = sorted(check(plan, severities), key=_fix_order)
    for finding in findings:
        for action in fixes(plan, finding):
            if action.safe:
                with suppress(RefusedError):
                    plan, count = action.run(), count + 1
    return plan, count


def _fix_order(finding: Finding) -> tuple[bool, int]:
    renumbers = finding.code == duplicate_number.RULE.code
    return not renumbers, finding.span.line if renumbers else -finding.span.line
