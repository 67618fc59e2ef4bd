"""Everything that reads a plan, in one call, for tests that only ask whether it all comes to an end."""

import json

from workdoc_lsp.rules.card import as_markdown, build_card
from workdoc_lsp.rules.engine import RULES, check
from workdoc_lsp.rules.overview import describe
from workdoc_lsp.server.outline import Outline
from workdoc_lsp.server.positions import Positions


def read_in_every_way(plan):
    """Returns the findings. Each rule is also called directly, since the engine swallows exceptions."""
    for rule in RULES.values():
        findings = rule.check_files(plan, lambda path: False) if rule.check_files else rule.check(plan)
        assert all(0 <= finding.span.line < plan.line_count for finding in findings)
    json.dumps(describe(plan, "plan.md", 1))
    as_markdown(build_card(plan, "plan.md"))
    json.loads(Outline("file:///plan.md", Positions(), nested=True).render(plan))
    return check(plan, {})
