"""Runs the lint rules with a project's settings and files."""

from workdoc_grammar.plan import Plan
from workdoc_lsp.lint.earlier import Earlier
from workdoc_lsp.lint.engine import RULES, check
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.store.project import SETTINGS_FILE, Project


def check_in(project: Project, plan: Plan, earlier: Earlier | None = None) -> list[Finding]:
    return check(plan, project.severities, project.has_file, earlier)


def settings_warnings(project: Project) -> list[str]:
    """What its settings file has that is ignored, such as a rule that does not exist."""
    unknown = [code for code in project.severities if code not in RULES]
    return [
        *project.warnings,
        *(f"{project.root / SETTINGS_FILE}: unknown setting rules.{code}; ignored" for code in unknown),
    ]
