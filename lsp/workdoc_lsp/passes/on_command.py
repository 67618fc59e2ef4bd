"""Runs, previews or applies a pass for the command line and MCP, with no coordinator."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager

from workdoc_lsp.handover.holder import holder_of
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.passes.backends.selection import choose_backend
from workdoc_lsp.passes.delegating import delegate_pass, settle_plain
from workdoc_lsp.passes.operations.rebasing import DiffLines
from workdoc_lsp.passes.operations.schema import operations_in_text
from workdoc_lsp.passes.prompts.build import build_prompt
from workdoc_lsp.passes.report import Report
from workdoc_lsp.passes.request import Purpose, Request
from workdoc_lsp.passes.run import (
    apply_given,
    pass_lock,
    preview_pass,
    refuse_conflict,
    require_sendable,
    run_pass,
    with_history,
)
from workdoc_lsp.store.settings import AgentSettings
from workdoc_lsp.store.target import Target

Progress = Callable[[str | None], AbstractAsyncContextManager[Callable[[str], None]]]
"""Shows that a pass is running, given where the plan is sent, if anywhere. Yields a progress callback."""


async def run_once(
    found: Found,
    settings: AgentSettings,
    progress: Progress,
    *,
    again: bool = False,
    is_review: bool = False,
    is_backend_named: bool = False,
    agents_own: Target | None = None,
) -> Report:
    """Runs one pass, or hands it to the coding agent that holds the plan unless the user named a backend.

    `agents_own` is the target to write to when that agent itself ran the command.
    """
    if not is_backend_named and (holder := holder_of(found.path)):
        request = Request(found.plan, found.path.name, found.project)
        if not agents_own:
            return await delegate_pass(found.target, request, holder, "review" if is_review else "pass")
        report = await settle_plain(agents_own, request)
        return report._replace(
            advice="You have the plan, so no other model is called. Use --prompt and `workdoc apply`."
        )
    target, backend = found.target, await asyncio.to_thread(choose_backend, settings)
    async with progress(backend.destination) as on_progress, pass_lock(target, wait_seconds=0):
        request = Request(await target.read(), target.name, found.project, on_progress, purpose=_purpose(is_review))
        return await run_pass(target, backend, request, again=again)


async def preview(found: Found, settings: AgentSettings, progress: Progress) -> Report:
    """What a pass would do. A model is called, but nothing is written."""
    backend = await asyncio.to_thread(choose_backend, settings)
    async with progress(backend.destination) as on_progress:
        return await preview_pass(
            found.target, backend, Request(found.plan, found.path.name, found.project, on_progress)
        )


def prompt_for(found: Found, *, is_review: bool = False) -> str:
    require_sendable(found.target, found.project)
    refuse_conflict(found.target, found.plan)
    request = Request(found.plan, found.path.name, found.project, purpose=_purpose(is_review))
    return build_prompt(with_history(found.target, request)).as_one_text


def _purpose(is_review: bool) -> Purpose:
    return "review" if is_review else "pass"


async def apply_reply(found: Found, reply: str, author: str, diff_lines: DiffLines) -> Report:
    request = Request(found.plan, found.path.name, found.project, diff_lines=diff_lines, path=found.path)
    return await apply_given(found.target, operations_in_text(reply, author), request)
