"""What a rule is made of."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from workdoc_grammar.plan import Plan
from workdoc_grammar.statements import Statement
from workdoc_grammar.text import Span

Severity = Literal["error", "warning", "information", "hint"]


class Finding(NamedTuple):
    span: Span
    message: str
    severity: Severity | None = None
    """Only where it differs from the rule's. The engine fills in this and the code."""
    code: str = ""
    sides: tuple[Statement, Statement] | None = None
    """For a contradiction: the statement that it sits on, and the other."""


class Action(NamedTuple):
    title: str
    run: Callable[[], Plan]
    safe: bool = False
    """It decides nothing and has no sensible alternative, so `check --fix` may apply it."""


def _no_fixes(plan: Plan, finding: Finding) -> Iterable[Action]:
    return ()


class Rule(NamedTuple):
    code: str
    severity: Severity
    explanation: str
    check: Callable[[Plan], Iterable[Finding]]
    fixes: Callable[[Plan, Finding], Iterable[Action]] = _no_fixes
    check_files: Callable[[Plan, Callable[[str], bool]], Iterable[Finding]] | None = None
    """For a rule that must know whether a file of the project exists."""
    is_convention: bool = False
    """It holds a plan to our own way of working, which another tool's plan never agreed to."""
