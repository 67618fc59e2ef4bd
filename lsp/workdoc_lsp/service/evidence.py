"""Says whether a plan's evidence is about the code as it is now."""

from workdoc_lsp.service.plans import Found


def evidence_doubts(found: Found, *, done: bool) -> list[str]:
    """Reasons for the gate to ask, each with the next thing to do."""
    return []
