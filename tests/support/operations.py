"""Short ways to apply operations, actions and a rules pass to a text."""

from workdoc_grammar.plan import parse
from workdoc_lsp.editing.actions.offers import offers
from workdoc_lsp.gate.ruling import Code, rule_on
from workdoc_lsp.lint.engine import check
from workdoc_lsp.passes.applying import apply_operations
from workdoc_lsp.passes.backends.rules import propose


def as_plan(text, dialect=None):
    plan = parse(text) if isinstance(text, str) else text
    return plan.in_dialect(dialect) if dialect else plan


def applied(text, *operations, read=None):
    plan = as_plan(text)
    outcome = apply_operations(plan, plan, operations, read=read and as_plan(read))
    assert outcome.refusals == []
    return outcome.plan


def refusal(text, operation, read=None):
    plan = as_plan(text)
    outcome = apply_operations(plan, plan, [operation], read=read and as_plan(read))
    assert outcome.plan is plan
    [reason] = outcome.refusals
    return reason


def rules_pass(text):
    return applied(text, *propose(as_plan(text), {}))


def act(text, needle, title):
    """The plan after the one action, on the line of `needle`, whose title starts so."""
    plan = as_plan(text)
    line = plan.text[: plan.text.index(needle)].count("\n")
    [offer] = [offer for offer in offers(plan, check(plan, {}), line, line) if offer.title.startswith(title)]
    return offer.result


def codes(plan):
    return [finding.code for finding in check(plan, {})]


def gate(plan):
    return rule_on(plan, Code(), check(plan, {})).verdict
