"""Parses the JSON object that every command takes as its argument."""

import time
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from workdoc_grammar.errors import require
from workdoc_grammar.markdown.text import Span, with_full_stop
from workdoc_grammar.queries.asked import as_asked
from workdoc_grammar.queries.blocks import find_block, without_state
from workdoc_lsp.editing.actions.requests import ActionRequest
from workdoc_lsp.server.state.document import Document
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.positions import Json


class Arguments:
    """A command's arguments: the document, position and thread that it is aimed at."""

    def __init__(self, session: Session, values: tuple[Any, ...]) -> None:
        self._session = session
        self.values: dict[str, Any] = values[0] if values and isinstance(values[0], dict) else {}
        if not values and session.last_used:
            self.values = {"uri": session.last_used[0], "position": {"line": session.last_used[1]}, "reveal": True}
        if not isinstance(self.values.get("uri"), str):
            raise JsonRpcInvalidParams('The command takes one object, such as {"uri": "file:///…/a.workdoc.md"}.')
        self.uri: str = self.values["uri"]
        pressed = self.values.get("pressedAt")
        waited = time.time() - pressed / 1000 if isinstance(pressed, int | float) else 0
        self.pressed_at = time.monotonic() - max(waited, 0)
        """When the person asked for it, which on a slow machine is well before it is carried out."""

    @property
    def document(self) -> Document | None:
        return self._session.plan_document(self.uri)

    @property
    def line(self) -> int | None:
        position = self.values.get("position")
        line = position.get("line") if isinstance(position, dict) else None
        return line if isinstance(line, int) else None

    def refuse(self, reason: Exception) -> Json | None:
        """Tells the person why not. An editor that asked for `quiet` gets that in the result, and may try again."""
        message = with_full_stop(f"Not done: {reason}")
        if self.values.get("quiet") is True and (document := self.document):
            return {"ok": False, "refusal": {"message": message, "version": document.version}}
        self._session.say(message, types.MessageType.Warning)
        return None

    def aim(self, document: Document) -> ActionRequest:
        """What the command acts on. A lens or a page may be out of date, so it also names what it showed."""
        plan, values, position = document.plan, self.values, self.values.get("position")
        character = position.get("character") if isinstance(position, dict) else None
        line, shown = self.line or 0, values.get("lineText")
        if isinstance(block := values.get("block"), str):
            line = find_block(plan, block)
        elif isinstance(shown, str) and without_state(plan.line(line)) != (wanted := without_state(shown)):
            moved = [number for number in range(plan.line_count) if without_state(plan.line(number)) == wanted]
            require(len(moved) == 1, "that line has changed; try again")
            line = moved[0]
        if "question" in values:
            fork = plan.fork_at(line)
            require(fork and as_asked(fork) == values["question"], "that question has changed; read it again")
        place = types.Position(max(line, 0), max(character, 0) if isinstance(character, int) else 0)
        ref, asked = (name if isinstance(name, str) else None for name in (values.get("ref"), values.get("asked")))
        column = self._session.positions.from_client(plan, place)[1]
        return ActionRequest(line, column, ref, str(values.get("text") or ""), asked)

    def selection(self, document: Document) -> Span:
        """The span of `range`, or else an empty one at `position`."""
        given = self.values.get("range")
        try:
            ends = (
                [types.Position(**given[end]) for end in ("start", "end")]
                if given
                else [types.Position(self.line or 0, 0)] * 2
            )
        except (KeyError, TypeError, ValueError) as error:
            raise JsonRpcInvalidParams("`range` takes a start and an end.") from error
        start, end = sorted(self._session.positions.from_client(document.plan, each) for each in ends)
        return Span(*start, *end)
