"""Tracks which news a plan's coding agent has heard and which is ready for it. The news itself is in the plan."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from workdoc_grammar.plan import Plan
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.turn import whose_turn
from workdoc_lsp.handover.news import News, news_in, touched_by
from workdoc_lsp.store.state import identity, plan_store, texts_in

PassKind = Literal["pass", "review"]
"""What the person can ask the agent for by command."""

_PASS_KINDS: tuple[PassKind, ...] = ("pass", "review")
_TURN_HANDED_OVER = News("turn", "turn")
_KEPT = 20_000


class Mail(NamedTuple):
    """The news that an agent has yet to hear."""

    unheard: list[News]
    posted: list[News]
    """The unheard news that can be delivered at once. The rest waits until the file stops changing."""
    pressed: list[News]
    """The unheard news that was given by a key or a button, and so is not still being typed."""
    is_draft: bool
    """Whether the editor's last save should wake nobody, as with an autosave."""


class Mailbox:
    """One plan's record of the keys of the news that is heard, or posted for delivery."""

    def __init__(self, key: str) -> None:
        self._store = plan_store(key, "mail")

    @property
    def exists(self) -> bool:
        return self._store.exists

    @property
    def last_delivery(self) -> object:
        """A value that changes each time that news is delivered."""
        return self._store.recall().get("delivered")

    def look(self, news: list[News], *, is_persons_turn: bool) -> Mail:
        record = self._store.recall()
        heard, posted = set(texts_in(record, "heard")), set(texts_in(record, "posted"))
        unheard = [each for each in news if each.key not in heard]
        unheard += [News(kind, kind) for kind in _PASS_KINDS if kind in posted]
        is_draft = record.get("is_draft") is True
        # The person can also hand the turn over without a word, as by deleting a fork or skipping a step.
        if not unheard and not is_draft and record.get("was_persons_turn") is True and not is_persons_turn:
            unheard.append(_TURN_HANDED_OVER)
        ready, pressed = [each for each in unheard if each.is_signed or each.key in posted], texts_in(record, "pressed")
        return Mail(unheard, ready, [each for each in unheard if each.key in pressed], is_draft)

    def would_be_new(self, news: Iterable[News]) -> bool:
        record = self._store.recall()
        known = {*texts_in(record, "heard"), *texts_in(record, "posted")}
        return any(each.key not in known for each in news)

    def post(self, keys: Iterable[str], *, is_draft: bool | None = None) -> None:
        """Marks news as ready for delivery. `is_draft` is given for a save."""

        def add(record: dict[str, Any]) -> dict[str, Any]:
            new = {*keys, _TURN_HANDED_OVER.key} - set(texts_in(record, "heard"))
            return _with(record, "posted", new) | ({} if is_draft is None else {"is_draft": is_draft})

        self._store.update(add)

    def mark_pressed(self, keys: Iterable[str]) -> None:
        self._store.update(lambda record: _with(record, "pressed", keys))

    def mark_draft(self) -> None:
        with suppress(WorkspaceError):  # Then no agent can wait here either.
            if self.exists and self._store.recall().get("is_draft") is not True:
                self._store.update(lambda _: {"is_draft": True})

    def introduce(self, plan: Plan, *, has_read_it: bool = False) -> None:
        """Marks what is settled as heard when the first agent arrives, unless that is why it is the agent's turn."""
        is_persons_turn = whose_turn(plan).actor == "person"

        def begin(record: dict[str, Any]) -> dict[str, Any]:
            settled = {each.key for each in news_in(plan) if not each.needs_write_up}
            is_old = record.get("is_known") is not True and (is_persons_turn or has_read_it)
            old = settled - set(() if has_read_it else texts_in(record, "posted")) if is_old else set()
            return _with(record, "heard", old) | {"is_known": True, "was_persons_turn": is_persons_turn}

        self._store.update(begin)

    def hear(self, keys: Iterable[str]) -> None:
        self._store.update(lambda record: _with(record, "heard", keys))

    def note_own(self, before: Plan, after: Plan) -> None:
        """Marks an edit that the agent made itself as heard."""
        still = {} if whose_turn(after).actor == "person" else {"was_persons_turn": False}
        self._store.update(lambda record: _with(record, "heard", touched_by(before, after)) | still)

    def deliver(self, news: list[News], plan: Plan) -> None:
        """Marks news as heard, and forgets what has left the plan, so that returning to an old answer is news again."""
        present, told = {each.key for each in news_in(plan)}, {each.key for each in news}

        def mark(record: dict[str, Any]) -> dict[str, Any]:
            heard = present & {*texts_in(record, "heard"), *told}
            waiting = {
                name: [key for key in texts_in(record, name) if key not in told] for name in ("posted", "pressed")
            }
            return {"heard": sorted(heard), **waiting, "was_persons_turn": False, "delivered": time.time()}

        self._store.update(mark)


def note_pressed(path: Path, before: Plan, after: Plan) -> None:
    """For an edit by a key or a button. With no mailbox, no agent has had the plan."""
    if (mailbox := Mailbox(identity(path))).exists and (keys := touched_by(before, after)):
        mailbox.mark_pressed(keys)


def _with(record: dict[str, Any], key: str, keys: Iterable[str]) -> dict[str, Any]:
    return {key: list(dict.fromkeys([*texts_in(record, key), *keys]))[-_KEPT:]}
