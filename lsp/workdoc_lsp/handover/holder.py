"""Records which coding agent holds a plan, so that a save goes to that agent and starts no model's pass."""

import os
import re
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from workdoc_lsp.store.programs import is_running
from workdoc_lsp.store.state import identity, plan_store

if TYPE_CHECKING:
    from filelock import BaseFileLock

ANY_AGENT = "Your coding agent"
# Names are validated, since the record may come from a cloned repository and is shown to the person.
_NAME = re.compile(r"[A-Za-z]{1,12}(?: [A-Za-z]{1,12}){0,2}")
# Nothing tells us that an agent was interrupted, so one that has been silent for this long counts as gone.
LEASE_SECONDS = 600
_HANDOVER_SECONDS = 3


class Agent(NamedTuple):
    """Identifies a coding agent and its conversation."""

    name: str = ANY_AGENT
    conversation: str | None = None
    pid: int | None = None
    presents: bool = False
    """Whether it waits for a verdict, to leave plan mode."""


class Holder(NamedTuple):
    """The coding agent that holds a plan, as others see it."""

    name: str
    state: Literal["waiting", "working"]
    presents: bool = False

    @property
    def as_json(self) -> dict[str, str]:
        return {"name": self.name, "state": self.state}


class HolderRecord:
    """Records which coding agent holds a plan. A waiting one keeps a lock, and a working one renews a lease."""

    def __init__(self, key: str) -> None:
        self._store = plan_store(key, "seat")
        self._lock: BaseFileLock | None = None
        self._token: str | None = None

    @property
    def holder(self) -> Holder | None:
        record = self._store.recall()
        if not isinstance(record.get("name"), str) or not _NAME.fullmatch(record["name"]):
            return None
        if record.get("token") and self.is_waiting:
            return Holder(record["name"], "waiting", record.get("presents") is True)
        return Holder(record["name"], "working") if _is_leased(record) else None

    @property
    def is_waiting(self) -> bool:
        return self._store.is_locked("wait")

    def take(self, agent: Agent) -> None:
        """Claims the plan in order to wait on it. An agent that is waiting already sees this and gives way."""
        self._token = os.urandom(8).hex()
        self._store.update(lambda _: _lease(agent, _HANDOVER_SECONDS) | {"token": self._token})
        self.keep(agent)

    def keep(self, agent: Agent) -> Literal["kept", "replaced", "lent"]:
        """Checks a waiter's claim: `replaced` by a later wait of its conversation, or `lent` to another for now."""
        record = self._store.recall()
        if record.get("token") == self._token:
            if not self._lock and (lock := self._store.try_lock("wait")):
                self._lock = lock
                self._update_own({"until": 0})
            return "kept" if self._lock else "lent"  # The previous waiter may still be delivering news.
        self._unlock()
        if record and record.get("conversation") == agent.conversation:
            return "replaced"
        if not self.holder:
            self.take(agent)
        return "lent"

    def leave(self, *, to_work: bool) -> None:
        try:
            self._update_own({"token": None, "until": time.time() + LEASE_SECONDS if to_work else 0})
        finally:
            self._unlock()

    def renew(self, agent: Agent) -> None:
        """Extends the lease of an agent that is working on the plan, unless an agent is waiting on it."""
        if not self.is_waiting:
            self._store.update(lambda _: _lease(agent, LEASE_SECONDS))

    def vacate(self, conversation: str | None = None, *, to_work: bool = False) -> None:
        """Ends the hold of that conversation, or of any if it is None."""
        ended = {"token": None, "until": time.time() + LEASE_SECONDS if to_work else 0}
        if self._store.recall():  # Whose it is must be read under the lock: a successor may just be taking it.
            self._store.update(lambda record: ended if conversation in (None, record.get("conversation")) else {})

    def _update_own(self, values: dict[str, Any]) -> None:
        self._store.update(lambda record: values if record.get("token") == self._token else {})

    def _unlock(self) -> None:
        if self._lock:
            self._lock.release()
            self._lock = None


def holder_of(path: Path) -> Holder | None:
    return HolderRecord(identity(path)).holder if path.is_file() else None


def is_presented(path: Path) -> bool:
    """Whether an agent waits for a verdict on the plan, to leave plan mode."""
    return bool((holder := holder_of(path)) and holder.presents)


def _lease(agent: Agent, seconds: float) -> dict[str, Any]:
    return agent._asdict() | {"host": _host(), "until": time.time() + seconds}


def _host() -> str:
    import socket  # Slow to load, and seldom needed.

    return socket.gethostname()


def _is_leased(record: dict[str, Any]) -> bool:
    until, pid = record.get("until"), record.get("pid")
    if not isinstance(until, int | float) or not 0 < until - time.time() <= LEASE_SECONDS:
        return False
    # A process in a container cannot be seen from outside it.
    can_see = type(pid) is int and 0 < pid < 2**31 and record.get("host") == _host()
    return not can_see or is_running(record["pid"])
