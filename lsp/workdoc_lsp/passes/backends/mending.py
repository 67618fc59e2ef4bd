"""Gives a model one retry for its refused operations, and merges the retry into its first attempt."""

import asyncio
from typing import NamedTuple

from workdoc_lsp.passes.applying import Refusal, apply_for
from workdoc_lsp.passes.request import Request


class Mending(NamedTuple):
    """A model's first list of operations, and those of them that were refused."""

    first: list[object]
    refused: list[Refusal]

    @property
    def message(self) -> str:
        reasons = "\n".join(f"- {refusal.for_author}" for refusal in self.refused)
        return (
            f"Nothing is written yet. These operations were refused, and the others are kept:\n{reasons}\n"
            "Send only what takes their place, or an empty list if they cannot be mended. If a reply of yours tells of "
            "a change that you now drop, send that `respond` again, corrected. There is no further try."
        )

    def merged(self, second: list[object]) -> list[object]:
        """Both lists as one.

        A refused change that a thread asked for is kept, to be reported, unless the retry returns to that thread.
        """
        positions = {refusal.position for refusal in self.refused}
        if not second:
            return self.first
        revisited = [_field(each, "for") or _field(each, "comment") for each in second]
        responded = [name for each in second if (name := _field(each, "comment"))]
        kept = []
        for position, each in enumerate(self.first, 1):
            if position in positions:
                is_kept = _field(each, "for") not in (None, *revisited)
            else:
                is_kept = _field(each, "comment") not in responded
            if is_kept:
                kept.append(each)
        return kept + [each for each in second if each not in kept]


def _field(operation: object, name: str) -> object:
    return operation.get(name) if isinstance(operation, dict) else None


async def to_mend(request: Request, operations: list[object]) -> Mending | None:
    """Tries the operations on the snapshot. Returns None if all of them apply."""
    outcome = await asyncio.to_thread(apply_for, request, request.plan, operations)
    return Mending(operations, outcome.refused) if outcome.refused else None
