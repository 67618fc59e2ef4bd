"""One pass: lock, snapshot, proposal, rebase, report."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from workdoc_grammar.plan import Plan
from workdoc_lsp.agent.backends.backend import Backend, Proposal
from workdoc_lsp.agent.rebase import Outcome, apply_operations
from workdoc_lsp.agent.request import Request
from workdoc_lsp.errors import PassError
from workdoc_lsp.passes.memory import Memory
from workdoc_lsp.passes.report import Report, report_on
from workdoc_lsp.workspace.files import real_path
from workdoc_lsp.workspace.project import Project, is_in_agents_folder
from workdoc_lsp.workspace.state import try_lock
from workdoc_lsp.workspace.target import Target

_LABEL = "workdoc pass"
_LOCK_POLL_SECONDS = 0.05
_APPLY_WAIT_SECONDS = 30


@asynccontextmanager
async def pass_lock(target: Target, wait_seconds: float) -> AsyncIterator[None]:
    """One pass runs on a plan at a time, whichever process starts it."""
    deadline = time.monotonic() + wait_seconds
    while not (lock := try_lock(target.key, "pass")):
        if time.monotonic() >= deadline:
            raise PassError(f"Another pass is running on {target.name}. Try again when it ends.")
        await asyncio.sleep(_LOCK_POLL_SECONDS)
    try:
        yield
    finally:
        lock.release()


async def _commit(target: Target, apply: Callable[[Plan], Outcome]) -> tuple[Plan, Outcome]:
    """Gives the text that the operations were finally applied to, and what came of them."""
    outcomes = []

    def change(current: Plan) -> Plan:
        outcomes.append(apply(current))
        return outcomes[-1].plan

    return (await target.commit(change, _LABEL)).before, outcomes[-1]


async def run_pass(target: Target, backend: Backend, request: Request, *, again: bool = False) -> Report:
    """The caller holds the lock. Unless `again`, a model is not paid to read the same text twice."""
    snapshot, by_model = request.plan, bool(backend.destination)
    memory = Memory(target.key, by_model=by_model)
    if by_model and not again and await asyncio.to_thread(memory.was_left_by, backend, snapshot):
        return report_on(snapshot, Outcome(snapshot), by_rules=False)
    # Before the call, so that a pass that fails or crashes is retried on command only.
    await asyncio.to_thread(memory.see, [fork for fork in snapshot.forks if fork not in request.unsaved])
    proposal = await _propose(target, backend, request)
    before, outcome = await _commit(
        target, lambda current: apply_operations(snapshot, current, proposal.operations, request.unsaved)
    )
    await asyncio.to_thread(memory.forget, outcome.overtaken)
    if by_model and not outcome.refusals and not request.unsaved and before.text == snapshot.text:
        await asyncio.to_thread(memory.left, backend, outcome.plan)
    return report_on(before, outcome, by_rules=not by_model, usage=proposal.usage)


async def preview_pass(target: Target, backend: Backend, request: Request) -> Report:
    """What a pass would do. Nothing is written or remembered."""
    proposal = await _propose(target, backend, request)
    outcome = apply_operations(request.plan, request.plan, proposal.operations)
    return report_on(request.plan, outcome, by_rules=not backend.destination, usage=proposal.usage)


async def apply_given(target: Target, operations: list[object]) -> Report:
    """Operations that an outside agent made. The forks that they change count as seen by a model."""
    async with pass_lock(target, _APPLY_WAIT_SECONDS):
        before, outcome = await _commit(target, lambda current: apply_operations(current, current, operations))
        Memory(target.key, by_model=True).see(set(outcome.plan.forks) - set(before.forks))
    return report_on(before, outcome, by_rules=False)


def require_sendable(target: Target, project: Project) -> None:
    """A cloned plan can be a link to any file at all."""
    if not target.path:
        return
    real = real_path(target.path)
    is_at_home = project.holds(real) or (
        is_in_agents_folder(target.path) and real.parent == real_path(target.path.parent)
    )
    if not is_at_home or real.suffix != target.path.suffix:
        raise PassError(
            f"{target.name} links to a file outside the project or to one that is no plan, so it is not sent."
        )


async def _propose(target: Target, backend: Backend, request: Request) -> Proposal:
    if backend.destination:
        require_sendable(target, request.project)
    return await backend.propose(request)
