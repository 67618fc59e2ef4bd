"""Waits for the person's answers, comments and verdicts on behalf of a coding agent: for hooks, `wait` and MCP."""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Any, NamedTuple

from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import open_request
from workdoc_grammar.queries.changes import Difference, unread_edits
from workdoc_lsp.agents.briefing import briefing, briefing_json
from workdoc_lsp.errors import PassError, WorkspaceError
from workdoc_lsp.gate.turn import whose_turn
from workdoc_lsp.gate.typed_approvals import TypedApproval
from workdoc_lsp.handover.holder import Agent, HolderRecord
from workdoc_lsp.handover.mailbox import Mailbox
from workdoc_lsp.handover.news import News, news_in
from workdoc_lsp.memory.finding_plans import Found, reread
from workdoc_lsp.memory.history import History
from workdoc_lsp.memory.saved_answers import SavedAnswers
from workdoc_lsp.review.rounds import note_round
from workdoc_lsp.store.project import kept_as
from workdoc_lsp.store.settings import QUIET_SECONDS, load_settings
from workdoc_lsp.store.state import identity, is_locked, plan_store

_POLL_SECONDS = 0.1
# An editor reports its own saves. A change that it has not reported by then was made by another program.
_EDITOR_QUIET_SECONDS = 10
# An answer by a key or a button is whole. The pause only gathers those that follow at once.
_PRESS_SECONDS = 3
_MISSING_SECONDS = 5
_RETRY_SECONDS = 30


class Wake(NamedTuple):
    """What an agent is woken with: the plan, its unheard news, and the person's other edits."""

    found: Found
    news: list[News]
    edits: list[Difference]

    def text(self, name: str, *, in_plan_mode: bool = False) -> str:
        return briefing(self.found.plan, name, self.news, self.edits, in_plan_mode=in_plan_mode)

    def json(self, name: str) -> dict[str, Any]:
        return {"file": name, **briefing_json(self.found.plan, name, self.news, self.edits)}


class ReplacedError(PassError):
    """The wait was ended from outside, or a later wait of the same conversation took its place."""


async def wait_for_news(
    plans: Sequence[Found],
    agent: Agent,
    deliver: Callable[[Wake], object],
    *,
    timeout: float | None = None,  # noqa: ASYNC109
    quiet_seconds: float = QUIET_SECONDS,
    is_wanted: Callable[[Found], bool] = lambda _: True,
    say: Callable[[str], None] = lambda _: None,
    finished: Sequence[Found] = (),
) -> bool:
    """Returns whether news came in time. News counts as heard only once `deliver` has returned.

    A `finished` plan wakes the agent only to do something, and may be away, as on another branch.
    """
    deadline = time.monotonic() + (math.inf if timeout is None else timeout)
    with ExitStack() as stack:
        awaited = [stack.enter_context(_AwaitedPlan(found, agent, quiet_seconds, say)) for found in plans]
        for found in finished:
            with suppress(WorkspaceError):
                awaited.append(stack.enter_context(_AwaitedPlan(found, agent, quiet_seconds, say, is_finished=True)))
        while awaited:
            for plan in list(awaited):
                if kept := kept_as(plan.found.path):
                    plan.leave()
                    found = reread(plan.found._replace(path=kept))
                    moved = _AwaitedPlan(found, agent, quiet_seconds, say, is_finished=plan.is_finished)
                    awaited[awaited.index(plan)] = stack.enter_context(moved)
                elif not is_wanted(plan.found):
                    awaited.remove(plan)
                    plan.leave()
                elif wake := await plan.look():
                    deliver(wake)
                    plan.heard(wake)
                    for each in awaited:
                        each.leave(to_work=True)
                    return True
            if time.monotonic() >= deadline:
                break
            await asyncio.sleep(_POLL_SECONDS)
    return False


def has_unheard_news(found: Found) -> bool:
    mail = Mailbox(identity(found.path)).look(news_in(found.plan), is_persons_turn=True)
    return bool(mail.unheard)


def _asks_for_more(plan: Plan, unheard: Sequence[News]) -> bool:
    is_requested = bool(open_request(plan))
    return any(
        each.needs_write_up or each.kind in ("pass", "review") or (each.kind == "verdict" and is_requested)
        for each in unheard
    )


class _AwaitedPlan:
    """One plan, for as long as one agent waits on it."""

    def __init__(
        self, found: Found, agent: Agent, quiet_seconds: float, say: Callable[[str], None], *, is_finished: bool = False
    ) -> None:
        self._agent, self._quiet_seconds, self._say, self.is_finished = agent, quiet_seconds, say, is_finished
        self._key = identity(found.path)
        self._holder, self._mailbox = HolderRecord(self._key), Mailbox(self._key)
        self._answers = SavedAnswers(self._key)
        self._stamp: tuple[int, int, int] | None = None
        self._changed_at = self._read_at = self._next_try = time.time()
        self._has_complained = False
        self._typed_approval, self.found = TypedApproval(), found
        self._follow(found)

    def __enter__(self) -> "_AwaitedPlan":
        plan, history = self.found.plan, History(self._key, self.found.plan)
        self._mailbox.introduce(plan)
        if not history.at("read-by-model"):
            history.keep("read-by-model", plan)
        self._holder.take(self._agent)
        return self

    def __exit__(self, *_: object) -> None:
        self.leave()

    def leave(self, *, to_work: bool = False) -> None:
        with suppress(WorkspaceError):
            self._holder.leave(to_work=to_work)

    def heard(self, wake: Wake) -> None:
        self._mailbox.deliver(wake.news, wake.found.plan)
        # What the agent does next is a pass, even if it edits the file by hand.
        if any(each.needs_write_up for each in wake.news):
            History(self._key, wake.found.plan).note_pass(wake.found.plan, None)

    async def look(self) -> Wake | None:
        holding = self._holder.keep(self._agent)
        if holding == "replaced":
            raise ReplacedError(f"The wait on {self.found.path.name} was ended, or another has taken its place.")
        if holding == "lent" or not self._catch_up():
            return None
        mail = self._mailbox.look(self._news, is_persons_turn=self._is_persons_turn)
        if not mail.unheard or (self.is_finished and not _asks_for_more(self.found.plan, mail.unheard)):
            return None
        is_in_editor = is_locked(self._key, "open")
        if is_in_editor and mail.is_draft:
            ready = mail.posted or (mail.pressed if mail.pressed and self._counts_as_saved(_PRESS_SECONDS) else [])
            return self._wake(ready) if ready else None
        quiet = max(self._quiet_seconds, _EDITOR_QUIET_SECONDS) if is_in_editor else self._quiet_seconds
        if not mail.posted and not self._counts_as_saved(_PRESS_SECONDS if mail.pressed else quiet):
            return None
        await self._sign_typed_approval()
        await self._settle_plain()
        now = {each.key: each for each in self._news}
        verdict = next((each for each in self._news if each.kind == "verdict"), None)
        return self._wake(
            [verdict if verdict and each.kind == "verdict" else now.get(each.key, each) for each in mail.unheard]
        )

    def _follow(self, found: Found) -> None:
        before, self.found, self._news = self.found.plan, found, news_in(found.plan)
        if not is_locked(self._key, "open"):  # An editor notes its own saves, and knows who changed what.
            self._typed_approval.saw(before, found.plan, found_in=found.path)
            self._answers.note(found.plan)
        self._is_persons_turn = whose_turn(found.plan).actor == "person"

    def _catch_up(self) -> bool:
        """Rereads the plan if it changed. False in the middle of a save, when the file may be missing or empty."""
        try:
            status = self.found.path.stat()
            if not status.st_size:
                return False
            if (stamp := (status.st_mtime_ns, status.st_size, status.st_ino)) != self._stamp:
                self._follow(reread(self.found))
                self._changed_at = time.time() if self._stamp else min(status.st_mtime, time.time())
                self._stamp = stamp
        except (OSError, WorkspaceError):
            if time.time() - self._read_at > _MISSING_SECONDS and not self.is_finished:
                reread(self.found)
            return False
        self._read_at = time.time()
        return True

    def _counts_as_saved(self, quiet_seconds: float) -> bool:
        if time.time() < max(self._changed_at + quiet_seconds, self._next_try):
            return False
        settings = load_settings().agent
        try:
            if settings.on_save == "off":
                raise PassError("The plan has news, but agent.on-save is off. `workdoc pass` hands it over.")
            _take_allowance(self._key, settings.passes_per_hour)
        except PassError as refusal:
            if not self._has_complained:
                self._say(str(refusal))
            self._has_complained, self._next_try = True, time.time() + _RETRY_SECONDS
            return False
        return True

    async def _sign_typed_approval(self) -> None:
        with suppress(WorkspaceError):  # It stays unsigned, and the gate says so.
            if said := await self._typed_approval.sign(self.found.target, self.found.project):
                self._say(said)
                self._follow(reread(self.found))

    async def _settle_plain(self) -> None:
        # Passes are slow to load, and a hook that only guards an edit needs none.
        from workdoc_lsp.passes.backends.rules import can_settle
        from workdoc_lsp.passes.delegating import settle_plain
        from workdoc_lsp.passes.request import Request
        from workdoc_lsp.passes.upkeep import needs_upkeep

        found = self.found
        is_plain = any(can_settle(found.plan, fork) for fork in found.plan.forks)
        if is_plain or needs_upkeep(found.plan) or self._answers.moved_in(found.plan):
            with suppress(PassError, WorkspaceError):  # The agent can settle them too.
                report = await settle_plain(found.target, Request(found.plan, found.path.name, found.project))
                self._follow(found._replace(plan=report.after))

    def _wake(self, news: list[News]) -> Wake:
        note_round(self.found.as_last_worked_on())  # Before the agent changes anything.
        read = History(self._key, self.found.plan).at("read-by-model")
        return Wake(self.found, news, unread_edits(read, self.found.plan) if read else [])


def _take_allowance(key: str, limit: int) -> None:
    from workdoc_lsp.passes.spending import take_automatic_pass

    try:
        take_automatic_pass(limit)
    except WorkspaceError:  # A sandbox cannot reach the user's folder, so there the limit is counted for each plan.
        take_automatic_pass(limit, plan_store(key, "allowance"))
