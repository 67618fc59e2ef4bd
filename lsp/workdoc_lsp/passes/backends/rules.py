"""The backend with no model: it settles plain answers, and opens a fork for each contradiction that is certain."""

import asyncio

from workdoc_grammar.edits.new_forks import contradiction_draft
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.statements import Statement, plain_resolution, quoted_sides, side_of
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_lsp.lint.contradictions import contradiction
from workdoc_lsp.lint.engine import run_rule
from workdoc_lsp.lint.finding import Severities
from workdoc_lsp.passes.applying import apply_operations
from workdoc_lsp.passes.backends.backend import Proposal, Usage
from workdoc_lsp.passes.operations.asking import MAX_NEW_FORKS
from workdoc_lsp.passes.request import Request


class RulesBackend:
    name = "rules"
    destination = None

    async def propose(self, request: Request) -> Proposal:
        return Proposal(await asyncio.to_thread(propose, request.plan, request.project.severities), Usage())


def can_settle(plan: Plan, fork: Fork) -> bool:
    is_waiting = fork.state in ("answered", "working") and fork.slots[-1:] == (fork.outdated or fork.live_input,)
    return is_waiting and fork.answer.kind == "plain" and plan.is_whole(fork)


def propose(plan: Plan, severities: Severities) -> list[object]:
    settlements: list[object] = [
        {"op": "settle", "fork": fork.ref, "resolution": plain_resolution(fork)}
        for fork in plan.forks
        if can_settle(plan, fork)
    ]
    settled = apply_operations(plan, plan, settlements).plan
    refs = {after: before.ref for before, after in zip(plan.forks, settled.forks, strict=True)}
    # Unsettled contradictions count towards the limit, so that a second pass does not open the next batch.
    room = MAX_NEW_FORKS - sum(fork.state != "settled" and bool(quoted_sides(fork)) for fork in settled.forks)
    findings = run_rule(contradiction.RULE, settled, severities)
    certain = [finding.sides for finding in findings if finding.sides and not finding.is_suspicion]
    return settlements + [_fork_for(*sides, refs) for sides in certain[: max(room, 0)]]


def _fork_for(here: Statement, there: Statement, refs: dict[Fork, str]) -> dict[str, object]:
    draft = contradiction_draft(side_of(there), side_of(here))
    return {
        "op": "contradiction",
        "title": draft.title,
        "description": draft.description,
        "options": list(draft.options),
        "quotes": [side.quote for side in draft.sides],
        "forks": [statement.fork and refs[statement.fork] for statement in (there, here)],
    }
