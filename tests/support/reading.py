"""Everything that reads a plan, in one call, for tests that only ask whether it all comes to an end."""

import json

from workdoc_grammar.queries.fingerprint import content_digest
from workdoc_lsp.editing.folding import folds
from workdoc_lsp.editing.lenses import buttons, headline
from workdoc_lsp.lint.engine import RULES, check
from workdoc_lsp.review.card import as_markdown, build_card
from workdoc_lsp.review.overview import describe
from workdoc_lsp.review.page.frame import Situation
from workdoc_lsp.review.page.page import build_page
from workdoc_lsp.server.features.outline import Outline
from workdoc_lsp.server.wire.positions import Positions


def read_in_every_way(plan):
    """Returns the findings. Each rule is also called directly, since the engine swallows exceptions."""
    for rule in RULES.values():
        findings = rule.check_files(plan, lambda path: False) if rule.check_files else rule.check(plan)
        assert all(0 <= finding.span.line < plan.line_count for finding in findings)
    json.dumps(describe(plan, "plan.md", 1))
    as_markdown(build_card(plan, "plan.md"))
    json.loads(Outline("file:///plan.md", Positions(), nested=True).render(plan))
    return check(plan, {})


def views_of(plan):
    """All that is read section by section, and so must equal that of a fresh parse."""
    work = plan.work
    lists = [(region.label, region.opener, region.rows) for region in work.regions]
    return (
        lists,
        work.steps,
        work.questions,
        work.gates,
        work.approvals,
        work.files,
        work.decisions,
        work.unmet,
        plan.comments,
        plan.starts,
        [(plan.line_of(fork), fork.ref) for fork in plan.forks],
        content_digest(plan),
        headline(plan),
        buttons(plan),
        folds(plan),
        describe(plan, "plan.md", 1),
        build_page(plan, [], Situation("plan.md", 1)),
    )
