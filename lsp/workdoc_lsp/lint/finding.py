"""Defines `Finding` and its severities."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from workdoc_grammar.markdown.text import Span
from workdoc_grammar.queries.statements import Statement

Severity = Literal["error", "warning", "information", "hint"]
Severities = Mapping[str, Severity | Literal["off"]]


class Finding(NamedTuple):
    """One diagnostic that a rule reports."""

    span: Span
    message: str
    severity: Severity | None = None
    """Only where it differs from the rule's. The engine fills in this and the code."""
    code: str = ""
    sides: tuple[Statement, Statement] | None = None
    """For a contradiction: the statement that it sits on, and the other."""
    is_suspicion: bool = False
    """It rests on wording alone, so a person or a model must judge it before anything is done."""

    @property
    def lines(self) -> list[int]:
        return [side.line for side in self.sides] if self.sides else [self.span.line]

    @property
    def is_serious(self) -> bool:
        return self.severity in ("error", "warning")
