"""Applies the safe fixes to a file or buffer, for `workdoc check --fix`."""

from workdoc_grammar.plan import Plan
from workdoc_lsp.lint.engine import apply_safe_fixes
from workdoc_lsp.store.project import Project
from workdoc_lsp.store.target import Target


async def fix(target: Target, project: Project) -> tuple[Plan, int]:
    """The plan that results, and how many fixes that took."""
    count = 0

    def apply(plan: Plan) -> Plan:
        nonlocal count
        plan, count = apply_safe_fixes(plan, project.severities)
        return plan

    return (await target.commit(apply, "Fix")).after, count
