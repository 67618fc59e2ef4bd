"""Prepares the terms that the person is asked to approve, and records their verdict."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.edits import amendments
from workdoc_grammar.edits.approvals import record_verdict
from workdoc_grammar.edits.records import void_reworded
from workdoc_grammar.errors import RefusedError, require
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import hidden_text, obstacle_to_approval, standing, was_ever_approved
from workdoc_grammar.queries.asked import find_asked
from workdoc_grammar.queries.terms import terms_of
from workdoc_grammar.threads.comments import Comment
from workdoc_grammar.work.approvals import VERDICT_WORDS, Verdict
from workdoc_grammar.work.start import Start
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.beginning import start_to_sign
from workdoc_lsp.gate.ignored_files import compare_ignored, record_ignored
from workdoc_lsp.gate.other_plans import other_plans, overlaps
from workdoc_lsp.gate.protection import Protection
from workdoc_lsp.gate.terms_shown import MISSING, Rows, as_lines, only_differences, terms_rows
from workdoc_lsp.gate.trusted_commands import commands_in, is_trusted, trust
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
    """After an approval whose commands this user saw, it has only what differs. `key` is the plan's `Target.key`."""
    if obstacle := hidden_text(plan) if as_it_is else obstacle_to_approval(plan):
        raise RefusedError(obstacle)
    checkout, history = Checkout(project), History(key, plan, may_use_git=True)
    start = start_to_sign(plan, Path(key), checkout)
    rows = terms_rows(plan, start, _protecting_nothing(key, plan, checkout))
    with suppress(WorkspaceError):
        others = other_plans(checkout, [project.name_of(Path(key))], Path(key))
        rows |= {"other plans": shared} if (shared := list(overlaps(plan, others, project.root))) else {}
    last = plan.work.approvals[-1] if plan.work.approvals else None
    if not (last and last.terms and history.judged and is_trusted(history.judged, project)):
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
    were_terms_shown: bool = False,
) -> Plan:
    """`seen` is the text that the person had before them, where that is known. No other text is signed.

    `start` is that of the terms which they were shown. Only shown terms let commands run with no prompt.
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
        await asyncio.to_thread(trust, after, project, commands_in(after) if were_terms_shown else ())
    if after is not before:
        # After an approval the person is content with the text, so no edit in it is still waiting to be read.
        await _keep(target, after, ["judged", "approved", "after-pass"] if verdict == "approved" else ["judged"])
    return after


async def accept_amendment(target: Target, project: Project, asked: str, *, was_shown: bool) -> bool:
    """`asked` names the amendment as the person saw it. Returns whether an approval stands for the result."""
    signed = await asyncio.to_thread(signature, project.root)

    def accept(plan: Plan) -> Plan:
        return amendments.accept(plan, _amendment_asked(plan, asked), signed)

    before, after = await target.commit(accept, "Accept the amendment")
    await asyncio.to_thread(trust, after, project, commands_in(after) - commands_in(before) if was_shown else ())
    if is_signed := standing(after) == "approved":
        await _keep(target, after, ["judged", "approved", "after-pass"])
    return is_signed


async def decline_amendment(target: Target, asked: str, why: str) -> None:
    await target.commit(
        lambda plan: amendments.decline(plan, _amendment_asked(plan, asked), why), "Decline the amendment"
    )


def _amendment_asked(plan: Plan, asked: str) -> Comment:
    if not isinstance(thread := find_asked(plan, asked), Comment):
        raise RefusedError(f"{thread.name} is no amendment")
    return thread


async def _keep(target: Target, plan: Plan, moments: list[Moment]) -> None:
    history = History(target.key, plan)
    for moment in moments:
        await asyncio.to_thread(history.keep, moment, plan)
