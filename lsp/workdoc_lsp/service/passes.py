"""Runs a pass on command, or takes one that an outside agent made."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager

from workdoc_lsp.agent.backends.selection import choose_backend
from workdoc_lsp.agent.operations.schema import operations_in_text
from workdoc_lsp.agent.prompts.build import build_prompt
from workdoc_lsp.agent.request import Request
from workdoc_lsp.passes.report import Report
from workdoc_lsp.passes.run import apply_given, pass_lock, preview_pass, require_sendable, run_pass
from workdoc_lsp.service.plans import Found
from workdoc_lsp.workspace.settings import AgentSettings

Progress = Callable[[str | None], AbstractAsyncContextManager[Callable[[str], None]]]
"""Given where the plan is sent, if anywhere, it shows that work is going on and gives a way to say more."""


async def run_once(found: Found, settings: AgentSettings, progress: Progress, *, again: bool = False) -> Report:
    target, backend = found.target, await asyncio.to_thread(choose_backend, settings)
    async with progress(backend.destination) as on_progress, pass_lock(target, wait_seconds=0):
        request = Request(await target.read(), target.name, found.project, on_progress)
        return await run_pass(target, backend, request, again=again)


async def preview(found: Found, settings: AgentSettings, progress: Progress) -> Report:
    """What a pass would do. A model is called, but nothing is written."""
    backend = await asyncio.to_thread(choose_backend, settings)
    async with progress(backend.destination) as on_progress:
        return await preview_pass(
            found.target, backend, Request(found.plan, found.path.name, found.project, on_progress)
        )


def prompt_for(found: Found) -> str:
    require_sendable(found.target, found.project)
    return build_prompt(Request(found.plan, found.path.name, found.project)).as_one_text


async def apply_reply(found: Found, reply: str, author: str) -> Report:
    return await apply_given(found.target, operations_in_text(reply, author))
