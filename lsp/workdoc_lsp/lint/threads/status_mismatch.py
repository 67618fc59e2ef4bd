"""Reports a fork whose marker is missing or does not fit its content."""

from collections.abc import Iterator

from workdoc_grammar.edits.forks import reopen, set_marker
from workdoc_grammar.edits.settling import fix_marker
from workdoc_grammar.layout.headings import Marker
from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_lsp.lint.action import Action
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule


def check(plan: Plan) -> Iterator[Finding]:
    for fork in plan.forks:
        if (problem := _problem(fork)) and not plan.is_swallowed(fork):
            yield Finding(plan.line_span(plan.line_of(fork)), f"{sentence_case(fork.name)} {problem}")


def _problem(fork: Fork) -> str | None:
    marker = fork.heading.marker
    if fork.outdated or fork.is_changed_back:
        return None  # That is `changed-decision`, or `awaiting-agent`.
    if marker is None:
        return f"has no marker. Start its heading with {'✅' if fork.resolution else '❗'}."
    if marker is Marker.SETTLED and not fork.resolution and fork.answer.kind == "empty":
        return "is marked ✅ but has no answer and no Resolution. Mark it ❗, or close it with Mark resolved."
    if marker is Marker.SETTLED and not fork.resolution and any(s.kind == "resolution" and s.text for s in fork.slots):
        return "is marked ✅ but has a new answer below its Resolution. Mark it ❗ for a pass, or use Mark resolved."
    if marker is Marker.OPEN and fork.resolution:
        return "is marked ❗ but has a Resolution. Mark it ✅, or reopen it."
    return None


def fixes(plan: Plan, finding: Finding) -> Iterator[Action]:
    fork = plan.fork_at(finding.span.line)
    if not fork:
        return
    if fork.heading.marker is Marker.OPEN:
        # The human may have put the ❗ back on purpose, so neither fix is automatic.
        yield Action("Mark it ✅", lambda: set_marker(plan, fork, Marker.SETTLED))
        yield Action(f"Reopen {fork.name}", lambda: reopen(plan, fork))
    else:
        title = f"Mark it {'✅' if fork.resolution else '❗'}"
        yield Action(title, lambda: fix_marker(plan, fork), safe=fork.heading.marker is None)


RULE = Rule(
    "status-mismatch",
    "warning",
    "A fork has no marker, has ✅ with neither answer nor Resolution, or has ❗ above a live Resolution.",
    check,
    fixes,
)
