"""Applies the safe fixes to a file or buffer, for `workdoc check --fix`."""

from typing import NamedTuple

from workdoc_grammar.edits.conflicts import mend_conflicts
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.conflicts import Branches, UnmendableError, conflict_lines
from workdoc_lsp.lint.engine import apply_safe_fixes
from workdoc_lsp.lint.finding import Severities
from workdoc_lsp.lint.threads import merge_conflict
from workdoc_lsp.store.project import Project
from workdoc_lsp.store.target import Target


class Fixed(NamedTuple):
    plan: Plan
    findings: int
    """How many were fixed."""
    obstacle: str = ""
    """Why a merge conflict was left."""


async def fix(target: Target, project: Project, branches: Branches | None = None) -> Fixed:
    results: list[Fixed] = []

    def apply(plan: Plan) -> Plan:
        results.append(_fixed(plan, project.severities, branches))
        return results[-1].plan

    after = (await target.commit(apply, "Fix")).after
    return results[-1]._replace(plan=after)


def _fixed(plan: Plan, severities: Severities, branches: Branches | None) -> Fixed:
    """Conflicts come first. Until they are gone, the other findings are about two texts run together."""
    markers = [] if severities.get(merge_conflict.RULE.code) == "off" else conflict_lines(plan)
    try:
        mended = mend_conflicts(plan, branches) if markers else plan
    except UnmendableError as error:
        return Fixed(plan, 0, str(error))
    after, count = apply_safe_fixes(mended, severities)
    return Fixed(after, len(markers) + count)
