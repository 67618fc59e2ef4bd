"""Says whether the work may go on, and whether it has strayed from the plan."""

from workdoc_grammar.edits.steps import find_step
from workdoc_grammar.errors import RefusedError
from workdoc_lsp.analysis.gate import Ruling, rule_on
from workdoc_lsp.errors import RequestError, WorkspaceError
from workdoc_lsp.service.plans import Found
from workdoc_lsp.workspace.drift import Drift, find_drift


def ask_gate(found: Found, step_name: str | None = None, *, done: bool = False) -> Ruling:
    path, plan, project = found
    try:
        step = find_step(plan, step_name) if step_name else None
    except RefusedError as refusal:
        raise RequestError(f"{refusal}.") from refusal
    protects_files = any(not listed.changes for listed in plan.work.files)
    drift = find_drift(plan, path, project) if protects_files else None
    return rule_on(plan, found.findings, drift.forbidden if drift else [], step, done=done, earlier=found.earlier)


def measure_drift(found: Found, base: str | None = None) -> Drift:
    drift = find_drift(found.plan, found.path, found.project, base)
    if not drift:
        raise WorkspaceError(
            f"{found.path}: not in a git repository (or git is missing), so there is nothing to compare"
        )
    return drift
