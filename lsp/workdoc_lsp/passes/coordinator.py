"""Decides when a pass runs on one plan. The server and the watcher each keep one for every plan they follow."""

import asyncio
import logging
import math
from collections.abc import Coroutine
from contextlib import suppress
from typing import NamedTuple

from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import open_request, standing
from workdoc_lsp.errors import CancelledPassError, PassError, WorkspaceError
from workdoc_lsp.gate.typed_approvals import TypedApproval
from workdoc_lsp.handover.holder import Holder, HolderRecord
from workdoc_lsp.handover.mailbox import Mailbox
from workdoc_lsp.handover.news import news_in, said_key
from workdoc_lsp.passes.backends.backend import Backend
from workdoc_lsp.passes.backends.rules import RulesBackend, can_settle
from workdoc_lsp.passes.backends.selection import choose_backend
from workdoc_lsp.passes.delegating import delegate_pass, settle_plain, with_handover_note
from workdoc_lsp.passes.host import Host
from workdoc_lsp.passes.report import Report, report_of_waiting
from workdoc_lsp.passes.request import Purpose, Request
from workdoc_lsp.passes.run import pass_lock, require_ready, run_pass
from workdoc_lsp.passes.save_upkeep import SaveUpkeep
from workdoc_lsp.passes.seen_answers import SeenAnswers, baseline_of
from workdoc_lsp.passes.spending import consent_key, consent_question, has_consent, record_consent, take_automatic_pass
from workdoc_lsp.store.project import Project
from workdoc_lsp.store.settings import AgentSettings
from workdoc_lsp.store.target import Target

_log = logging.getLogger(__name__)

_ANSWER_SECONDS = 4

Result = Report | PassError | None
"""How a pass ended, or None if there was no reason to run one."""


class _Save(NamedTuple):
    """A save that may start a pass."""

    plan: Plan
    is_explicit: bool
    opened: Plan
    is_deliberate: bool = False
    """Whether the person expects a pass from it, and so is told why if none runs."""


class Coordinator:
    """Turns the saves and commands for one plan into passes, one at a time."""

    def __init__(self, target: Target, host: Host, opened: Plan) -> None:
        self._target = target
        self._host = host
        self.opened = opened
        """The plan as it was when last opened. A settled Input counts as changed if it differs from this."""
        self._saved: _Save | None = None
        self._task: asyncio.Task[Result] | None = None
        self._was_explicit = True
        """Whether the latest save was explicit. It need not be the save in `_saved`."""
        self._is_asking = False
        self._asking: asyncio.Task[bool] | None = None
        self._left_for_model: _Save | None = None
        self._replaced: asyncio.Task[Result] | None = None
        self._upkeep = SaveUpkeep(target)
        self.typed_approval = TypedApproval()

    @property
    def is_running(self) -> bool:
        return self._task is not None

    def saved(self, plan: Plan, *, explicit: bool, by_watcher: bool = False) -> None:
        """Notes a save. However many come during a pass, at most one more pass follows it."""
        self._was_explicit = explicit
        if explicit or not self._saved or not self._saved.is_explicit or self._allows_autosave():
            self._saved = _Save(
                plan, explicit, self.opened, is_deliberate=explicit and not self._task and not by_watcher
            )
        if not self._task:
            self._start(self._after_save())

    async def run_now(self, purpose: Purpose = "pass", *, again: bool = False) -> Result:
        """Runs a pass on command. If one is running, a pass returns its result, and a review waits for it."""
        if self._is_asking:
            # The command counts as consent for this one pass, so it replaces the save that is asking.
            self._replaced = self._task
            self.cancel()
        while task := self._task:
            if (result := await self._result_of(task)) is not None and purpose == "pass":
                return result
        return await self._result_of(self._start(self._on_command(purpose, again=again)))

    async def has_news(self, plan: Plan, backend: Backend, project: Project) -> bool:
        """Whether saving this text would be a reason for a pass."""
        return await self._request_for(_Save(plan, True, self.opened), backend, project) is not None

    def cancel(self) -> bool:
        self._saved = None
        return bool(self._task and self._task.cancel())

    async def idle(self) -> None:
        while self._task:
            await asyncio.wait([self._task])

    def _allows_autosave(self) -> bool:
        try:
            return self._host.configuration()[0].on_save == "always"
        except WorkspaceError:
            return False

    def _start(self, work: Coroutine[None, None, Report | None]) -> asyncio.Task[Result]:
        self._task = asyncio.create_task(work)
        self._task.add_done_callback(self._ended)
        return self._task

    async def _result_of(self, task: asyncio.Task[Result]) -> Result:
        await asyncio.wait([task])
        return None if task is self._replaced else _result(task)

    def _ended(self, task: asyncio.Task[Result]) -> None:
        self._task = None
        if task is not self._replaced and (result := _result(task)) is not None:
            self._host.finished(result)
        if self._saved:
            self._start(self._after_save())

    async def _on_command(self, purpose: Purpose, *, again: bool) -> Report:
        settings, project = self._host.configuration()
        snapshot = await self._target.read()
        request = Request(snapshot, self._target.name, project, purpose=purpose, read=self.opened)
        if holder := await self._holder():
            return await delegate_pass(self._target, request, holder, "review" if purpose == "review" else "pass")
        backend = await asyncio.to_thread(choose_backend, settings)
        async with pass_lock(self._target, wait_seconds=0):
            return await self._run(backend, request, again=again)

    async def _holder(self) -> Holder | None:
        return await asyncio.to_thread(lambda: HolderRecord(self._target.key).holder)

    async def _after_save(self) -> Report | None:
        if not self._saved:
            return None
        saved, self._saved = self._saved, None
        settings, project = self._host.configuration()
        if not (self.typed_approval.is_waiting and (saved.is_explicit or settings.on_save == "always")):
            return await self._deal_with(saved, settings, project)
        said = await self.typed_approval.sign(self._target, project)
        await self._target.is_saved()  # An agent reads the disk.
        signed = await self._target.read() if said else saved.plan
        saved = saved._replace(plan=signed) if standing(signed) == "approved" else saved
        report = await self._deal_with(saved, settings, project)
        if not said:
            return report
        return report._replace(summary=f"{said} {report.summary}") if report else Report(said, signed, signed)

    async def _deal_with(self, saved: _Save, settings: AgentSettings, project: Project) -> Report | None:
        mailbox = Mailbox(self._target.key)
        if settings.on_save == "off" or (settings.on_save != "always" and not saved.is_explicit):
            asyncio.get_running_loop().run_in_executor(None, mailbox.mark_draft)  # Not awaited: it is no pass.
            return None
        if not saved.is_explicit and self._upkeep.is_undone(saved.plan):
            return None
        holder = None
        try:
            upkeep = await self._upkeep.run(saved.plan, saved.opened, is_explicit=saved.is_explicit)
            saved = saved._replace(plan=upkeep.saved)
            if holder := await self._holder():
                return upkeep.then(await self._hand_over(saved, holder, settings, project))
            has_threads = saved.plan.threads or open_request(saved.plan)
            return upkeep.then(await self._pass_for(saved, settings, project) if has_threads else None)
        except asyncio.CancelledError:  # As by `:wq`, which ends the editor straight after the save.
            holder = None
            raise
        finally:
            if not holder:
                await asyncio.to_thread(self._post_for_later, mailbox, saved, settings)

    def _post_for_later(self, mailbox: Mailbox, saved: _Save, settings: AgentSettings) -> None:
        """Posts a save's news for an agent that has not been told, such as one that begins to wait later."""
        if not mailbox.exists:
            return
        old = {each.key for each in news_in(saved.opened) if not each.needs_write_up}
        with suppress(WorkspaceError):
            mailbox.post({each.key for each in news_in(saved.plan)} - old, is_draft=self._is_draft(settings))

    def _is_draft(self, settings: AgentSettings) -> bool:
        return not self._was_explicit and settings.on_save != "always"

    async def _hand_over(
        self, saved: _Save, holder: Holder, settings: AgentSettings, project: Project
    ) -> Report | None:
        mailbox, news = Mailbox(self._target.key), news_in(saved.plan)
        report = Report("", saved.plan, saved.plan)
        if request := await self._request_for(saved, RulesBackend(), project):
            report = await settle_plain(self._target, request)

        def post() -> bool:
            is_new = mailbox.would_be_new(news)
            if mailbox.would_be_new(each for each in news if not each.is_signed):
                mailbox.mark_draft()  # It stays a draft if the hourly limit is reached.
                take_automatic_pass(settings.passes_per_hour)
            mailbox.post([each.key for each in news], is_draft=self._is_draft(settings))
            return is_new

        if await asyncio.to_thread(post):
            return with_handover_note(report, holder)
        return report if report.changed else None

    async def _pass_for(self, saved: _Save, settings: AgentSettings, project: Project) -> Report | None:
        backend = await asyncio.to_thread(choose_backend, settings)
        request = await self._request_for(saved, backend, project)
        if request:
            require_ready(self._target, backend, request.plan)
        must_ask = backend.destination and settings.on_save == "ask" and not has_consent(project, backend)
        if must_ask and not (request and await self._obtain_consent(request, backend, saved)):
            backend = RulesBackend()
            request = await self._request_for(saved, backend, project)
        if must_ask and (holder := await self._holder()):  # An agent arrived while we asked for consent.
            return await self._hand_over(saved, holder, settings, project)
        if not request:
            # Without the lock, since taking it makes `.workdoc/`.
            return await self._what_waits(saved, backend)
        async with pass_lock(self._target, wait_seconds=math.inf):
            request = await self._request_for(saved, backend, project)
            if request and backend.destination:
                take_automatic_pass(settings.passes_per_hour)
            return await self._run(backend, request) if request else None

    async def _what_waits(self, saved: _Save, backend: Backend) -> Report | None:
        plan = await self._target.read()
        can_retry = backend.destination or any(can_settle(plan, fork) for fork in plan.forks)
        return report_of_waiting(plan) if saved.is_deliberate and can_retry and plan.text == saved.plan.text else None

    async def _obtain_consent(self, request: Request, backend: Backend, saved: _Save) -> bool:
        """Asks for consent, and waits briefly before rules go ahead. A later yes reruns the last save."""
        if not self._asking or self._asking.done():
            self._asking, self._is_asking = asyncio.create_task(self._ask(request, backend)), True
            try:
                await asyncio.wait([self._asking], timeout=_ANSWER_SECONDS)
            finally:
                self._is_asking = False
        if self._asking.done():
            return self._asking.result()
        self._left_for_model = saved._replace(is_deliberate=False)
        return False

    async def _ask(self, request: Request, backend: Backend) -> bool:
        question = await asyncio.to_thread(consent_question, request, backend)
        if given := await self._host.consents(question, consent_key(request.project, backend)):
            record_consent(request.project, backend)
            self._saved = self._saved or self._left_for_model
            if self._saved and not self._task:
                self._start(self._after_save())
        self._left_for_model = None
        return given

    async def _request_for(self, saved: _Save, backend: Backend, project: Project) -> Request | None:
        """The request for a pass, or None unless saved text that is still there is new to this backend."""
        snapshot = await self._target.read()

        def triage() -> Request | None:
            memory = SeenAnswers(self._target.key, by_model=bool(backend.destination))
            if not memory.has_news(snapshot, baseline_of(saved.opened), saved.plan):
                return None
            saved_keys = set(map(said_key, saved.plan.threads))
            unsaved = {thread for thread in snapshot.threads if said_key(thread) not in saved_keys}
            return Request(
                snapshot, self._target.name, project, unsaved=unsaved, read=saved.opened, path=self._target.path
            )

        return await asyncio.to_thread(triage)

    async def _run(self, backend: Backend, request: Request, *, again: bool = False) -> Report:
        in_hand = [fork for fork in request.plan.forks if fork.state == "answered" and fork not in request.unsaved]
        task = self._task

        def cancel() -> None:
            # A button that is pressed late must not end the pass that follows.
            if self._task is task:
                self.cancel()

        async with self._host.working(in_hand, bool(backend.destination), cancel) as on_progress:
            request, is_asking = (
                request._replace(on_progress=on_progress),
                bool(self._asking and not self._asking.done()),
            )
            return await run_pass(self._target, backend, request, again=again, awaits_consent=is_asking)


def _result(task: asyncio.Task[Result]) -> Result:
    if task.cancelled():
        return CancelledPassError("The pass was cancelled.")
    error = task.exception()
    if error is None:
        return task.result()
    if isinstance(error, PassError | WorkspaceError):
        return error if isinstance(error, PassError) else PassError(str(error))
    _log.error("A pass failed.", exc_info=error)
    return PassError(f"The pass failed unexpectedly ({type(error).__name__}). The log has the details.")
