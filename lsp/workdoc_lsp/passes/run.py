"""One pass: lock, snapshot, proposal, rebase, report."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager

from workdoc_grammar.fork import Fork
from workdoc_grammar.plan import Plan
from workdoc_lsp.agent.backend import Backend, PassError, Request
from workdoc_lsp.agent.rebase import apply_operations
from workdoc_lsp.passes.memory import Memory
from workdoc_lsp.passes.report import Report, report_on
from workdoc_lsp.passes.target import Target
from workdoc_lsp.workspace.cache import try_lock
from workdoc_lsp.workspace.project import Project

_LOCK_POLL_SECONDS = 0.2


@asynccontextmanager
async def pass_lock(target: Target, *, wait: bool) -> AsyncIterator[None]:
    """One pass runs on a plan at a time, whichever process starts it."""
    while not (lock := try_lock(target.key, "pass")):
        if not wait:
            raise PassError(f"Another pass is running on {target.name}. Try again when it ends.")
        await asyncio.sleep(_LOCK_POLL_SECONDS)
    try:
        yield
    finally:
        lock.release()


async def run_pass(
    target: Target,
    snapshot: Plan,
    backend: Backend,
    project: Project,
    on_progress: Callable[[str], None],
    unsaved: Collection[Fork] = (),
) -> Report:
    """The caller holds the lock. `unsaved` forks may be half typed, and are left alone."""
    memory = Memory(target.key, backend)
    # Before the call, so that a pass that fails or crashes is retried on command only.
    await asyncio.to_thread(memory.see, [fork for fork in snapshot.forks if fork not in unsaved])
    proposal = await backend.propose(Request(snapshot, target.name, project, on_progress))
    before, outcome = await target.commit(lambda now: apply_operations(snapshot, now, proposal.operations, unsaved))
    await asyncio.to_thread(memory.forget, outcome.overtaken)
    return report_on(before, outcome, by_rules=not backend.destination, usage=proposal.usage)


async def preview_pass(
    target: Target, backend: Backend, project: Project, on_progress: Callable[[str], None]
) -> Report:
    """What a pass would do. Nothing is written or remembered."""
    snapshot = await target.read()
    proposal = await backend.propose(Request(snapshot, target.name, project, on_progress))
    outcome = apply_operations(snapshot, snapshot, proposal.operations)
    return report_on(snapshot, outcome, by_rules=not backend.destination, usage=proposal.usage)
