"""Prepares the terms that the person is asked to approve, and records their verdict."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.edits.approvals import record_verdict
from workdoc_grammar.edits.records import void_reworded
from workdoc_grammar.errors import RefusedError, require
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import hidden_text, obstacle_to_approval, standing, was_ever_approved
from workdoc_grammar.queries.terms import terms_of
from workdoc_grammar.work.approvals import VERDICT_WORDS, Verdict
from workdoc_grammar.work.start import Start
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.beginning import start_to_sign
from workdoc_lsp.gate.ignored_files import compare_ignored, record_ignored
from workdoc_lsp.gate.other_plans import other_plans, overlaps
from workdoc_lsp.gate.protection import Protection
from workdoc_lsp.gate.terms_shown import MISSING, Rows, as_lines, only_differences, terms_rows
from workdoc_lsp.lint.earlier import name_changes
from workdoc_lsp.memory.history import History, Moment
from workdoc_lsp.store.project import Project
from workdoc_lsp.store.target import Target
from workdoc_lsp.vcs.checkout import Checkout
from workdoc_lsp.vcs.git import signature


class ShownTerms(NamedTuple):
    """What the person is shown before they approve."""

    plan: Plan
    start: Start | None
    lead: str
    rows: Rows

    @property
    def text(self) -> str:
        return "\n".join([self.lead, *as_lines(self.rows)])


def terms_to_show(key: str, plan: Plan, project: Project, *, as_it_is: bool = False) -> ShownTerms:
    """After an earlier approval, it has only what differs. `key` is that of the plan's `Target`."""
    if obstacle := hidden_text(plan) if as_it_is else obstacle_to_approval(plan):
        raise RefusedError(obstacle)
    checkout, history = Checkout(project), History(key, plan, may_use_git=True)
    start = start_to_sign(plan, Path(key), checkout)
    rows = terms_rows(plan, start, _protecting_nothing(key, plan, checkout))
    with suppress(WorkspaceError):
        others = other_plans(checkout, [project.name_of(Path(key))], Path(key))
        rows |= {"other plans": shared} if (shared := list(overlaps(plan, others, project.root))) else {}
    last = plan.work.approvals[-1] if plan.work.approvals else None
    if not (last and last.terms and history.judged):
        return ShownTerms(plan, start, "The terms of this plan:", rows)
    rows, words = only_differences(terms_rows(history.judged), rows), name_changes(plan, history)
    lead = f"Since your last approval{words}." if words else "The words are as you approved them."
    return ShownTerms(
        plan, start, f"{lead} {'The terms differ:' if rows.keys() - {MISSING} else 'The terms are the same.'}", rows
    )


def _protecting_nothing(key: str, plan: Plan, checkout: Checkout) -> list[str]:
    protection = Protection(terms_of(plan), checkout.root)
    with suppress(WorkspaceError):
        if protection.entries:
            return list(protection.unmatched({*checkout.now.files, *compare_ignored(key, plan, checkout).names}))
    return []


async def give_verdict(
    target: Target,
    project: Project,
    verdict: Verdict,
    why: str = "",
    seen: Plan | None = None,
    *,
    as_it_is: bool = False,
    start: Start | None = None,
) -> Plan:
    """`seen` is the text that the person had before them, where that is known. No other text is signed.

    `start` is that of the terms which they were shown.
    """
    signed, checkout = await asyncio.to_thread(signature, project.root), Checkout(project)
    now, approved = seen or await target.read(), None
    if verdict == "approved":
        start = start or await asyncio.to_thread(start_to_sign, now, target.path, checkout)
        approved = await asyncio.to_thread(lambda: History(target.key, now, may_use_git=True).approved)

    def sign(plan: Plan) -> Plan:
        require(not seen or plan.text == seen.text, "the plan changed meanwhile; read it and try again")
        if verdict == "approved" and was_ever_approved(plan) and standing(plan) != "approved":
            plan = void_reworded(plan, approved)
        return record_verdict(plan, verdict, signed, why, as_it_is=as_it_is, start=start)

    before, after = await target.commit(sign, VERDICT_WORDS[verdict])
    if verdict == "approved":  # Also where the plan needs no new entry: this may be another clone.
        await asyncio.to_thread(record_ignored, target.key, after, checkout)
    if after is not before:
        history = History(target.key, after)
        # After an approval the person is content with the text, so no edit in it is still waiting to be read.
        moments: list[Moment] = ["judged", "approved", "after-pass"] if verdict == "approved" else ["judged"]
        for moment in moments:
            await asyncio.to_thread(history.keep, moment, after)
    return after
