"""Defines `Rule`, which each rule's module exports as `RULE`."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from workdoc_grammar.plan import Plan
from workdoc_lsp.lint.action import Action
from workdoc_lsp.lint.earlier import Earlier
from workdoc_lsp.lint.finding import Finding, Severity


def _no_fixes(plan: Plan, finding: Finding) -> Iterable[Action]:
    return ()


class Rule(NamedTuple):
    """A lint rule: its code, default severity, explanation for the manual, check and fixes."""

    code: str
    severity: Severity
    explanation: str
    check: Callable[[Plan], Iterable[Finding]]
    fixes: Callable[[Plan, Finding], Iterable[Action]] = _no_fixes
    check_files: Callable[[Plan, Callable[[str], bool]], Iterable[Finding]] | None = None
    """For a rule that must know whether a file of the project exists."""
    is_convention: bool = False
    """It enforces a workdoc convention, and so is off for other tools' plans."""

    is_routine: bool = False
    """It only says whose turn it is. That cannot be dismissed, and a model need not be told."""

    check_history: Callable[[Plan, Earlier], Iterable[Finding]] | None = None
    """For a rule that can say more where earlier texts are at hand."""
