"""Checks that words which an agent attributes to the person were really said in the conversation."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from workdoc_lsp.agents.conversations import Conversation
from workdoc_lsp.agents.reserved_changes import was_said

# An agent writes its transcript a moment late.
_LATE_SECONDS = 1
_POLL_SECONDS = 0.1


class Quotes:
    """Finds the person's messages in the agent's transcript, by the digests that our hook kept of them."""

    def __init__(self, conversation: Conversation, transcript: str = "", typed_as: Callable[[str], str] = str) -> None:
        """`typed_as` gives a message as it was typed, from its form in the transcript."""
        self._conversation, self._transcript, self._typed_as = conversation, transcript, typed_as

    def is_persons(self, text: str) -> bool:
        """Whether the person said `text`. A whole message is recognised by its digest, with no transcript."""
        known = {self._conversation.digest(text): text, **self._transcribed}
        messages = ["\n".join(known.get(part, "") for part in parts) for parts in self._conversation.messages]
        return was_said(text, messages)

    @cached_property
    def _transcribed(self) -> dict[str, str]:
        messages, found = self._conversation.messages, dict[str, str]()
        if not messages or not self._transcript:
            return found
        wanted, offset = {part for parts in messages for part in parts}, 0
        for _ in range(round(_LATE_SECONDS / _POLL_SECONDS)):
            with suppress(OSError), Path(self._transcript).open("rb") as file:
                file.seek(offset)
                for line in (line for line in file if line.endswith(b"\n")):
                    offset += len(line)
                    texts = map(self._typed_as, _texts(line))
                    found |= {key: text for text in texts if (key := self._conversation.digest(text)) in wanted}
            if found.keys() >= set(messages[-1]):
                break
            time.sleep(_POLL_SECONDS)
        return found


def _texts(line: bytes) -> Iterator[str]:
    """Every string in one JSON line of a transcript, so that no agent's format need be known."""
    waiting: list[object] = []
    with suppress(ValueError, RecursionError):
        waiting.append(json.loads(line))
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict | list):
            waiting += value.values() if isinstance(value, dict) else value
        elif isinstance(value, str):
            yield value
