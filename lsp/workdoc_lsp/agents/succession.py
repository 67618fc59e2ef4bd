"""Hands a conversation's ties to the one that takes its place, as after `/clear`. They share the agent's process."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from workdoc_lsp.agents.conversations import Conversation, conversations_folder
from workdoc_lsp.agents.events import Event
from workdoc_lsp.agents.ties import Ties
from workdoc_lsp.store.state import Store

_SAME_MOMENT_SECONDS = 30


def succeed(ties: Ties, event: Event) -> Conversation | None:
    """At a conversation's start. Returns the one whose ties it has taken over. Several hooks may call it at once."""
    if not (store := _process_record(ties)):
        return None

    def begin(record: dict[str, Any]) -> dict[str, Any]:
        if record.get("latest") == event.conversation:
            return {}
        before = record.get("latest") if event.follows else None
        return {"latest": event.conversation, "before": before, "began": time.time()}

    store.update(begin)
    record = store.recall()
    if not event.follows or not isinstance(before := record.get("before"), str):
        return None
    if event.follows == "ended" and record.get("ended") != before:
        return None
    earlier = _ties_of(before, ties)
    return earlier.conversation if ties.inherit(earlier) else None


def hand_on(ties: Ties) -> None:
    """At a conversation's end, which an agent may report a moment after its successor's start."""
    if not (store := _process_record(ties)):
        return
    store.update(lambda _: {"ended": ties.agent.conversation})
    record = store.recall()
    if record.get("before") == ties.agent.conversation and time.time() - record["began"] < _SAME_MOMENT_SECONDS:
        _ties_of(record["latest"], ties).inherit(ties)


def _ties_of(conversation: str, sibling: Ties) -> Ties:
    return Ties(sibling.agent._replace(conversation=conversation), sibling.folder)


def _process_record(ties: Ties) -> Store | None:
    import psutil

    with suppress(psutil.Error):
        if pid := ties.agent.pid:  # A pid alone is used again, and by each container.
            # Linux counts from the boot, whose time moves when the clock is set.
            began = round(psutil.Process(pid).create_time() - (psutil.boot_time() if psutil.LINUX else 0), 2)
            return Store(Path(conversations_folder()), f"process {pid} {began}", is_private=True)
    return None
