"""Hands a pass to the coding agent that holds the plan: rules settle plain answers, and the agent gets the rest."""

import asyncio

from workdoc_lsp.errors import PassError
from workdoc_lsp.handover.holder import Holder
from workdoc_lsp.handover.mailbox import Mailbox, PassKind
from workdoc_lsp.handover.news import news_in
from workdoc_lsp.passes.backends.rules import RulesBackend
from workdoc_lsp.passes.report import Report
from workdoc_lsp.passes.request import Request
from workdoc_lsp.passes.run import pass_lock, run_pass
from workdoc_lsp.store.target import Target

_LOCK_WAIT_SECONDS = 5


async def settle_plain(target: Target, request: Request) -> Report:
    async with pass_lock(target, _LOCK_WAIT_SECONDS):
        request = request._replace(plan=await target.read(), purpose="pass")
        report = await run_pass(target, RulesBackend(), request, is_last_resort=False)
    if report.changed:
        await target.is_saved()  # The agent reads the disk.
    return report


async def delegate_pass(target: Target, request: Request, holder: Holder, kind: PassKind) -> Report:
    """Hands over a pass or a review that the person asked for by command."""
    if not await target.save():
        raise PassError(f"{holder.name} has the plan, and reads it from the disk. Save {target.name} first.")
    report = await settle_plain(target, request)
    keys = [kind, *(each.key for each in news_in(report.after))]
    await asyncio.to_thread(Mailbox(target.key).post, keys)
    return with_handover_note(report, holder)


def with_handover_note(report: Report, holder: Holder) -> Report:
    heard = "has been told" if holder.state == "waiting" else "is at work, and hears of this next"
    done = f"{report.summary} " if report.changed else ""
    return report._replace(summary=f"{done}{holder.name} {heard}.")
