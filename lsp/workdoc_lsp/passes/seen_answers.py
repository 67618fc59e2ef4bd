"""Records which answers passes have seen, so that saving never starts the same pass twice."""

from collections.abc import Iterable

from workdoc_grammar.markdown.text import digest
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import open_request
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.thread import Thread
from workdoc_lsp.handover.news import said_key
from workdoc_lsp.passes.backends.backend import Backend
from workdoc_lsp.passes.request import Purpose
from workdoc_lsp.store.state import plan_store, texts_in

_KEPT = 20_000


def request_key(plan: Plan) -> str | None:
    """The key of a waiting request for changes, or None if there is none or it has no reason yet."""
    request = open_request(plan)
    return digest(repr((len(plan.work.approvals), wording(request.why)))) if request and request.why else None


def _answers(fork: Fork) -> list[str]:
    return [text for slot in fork.inputs if (text := slot.text)]


def _inputs(fork: Fork) -> str:
    return digest(repr((fork.number, _answers(fork))))


def baseline_of(plan: Plan) -> frozenset[str]:
    """The Inputs as they are when a file is opened, to tell later which of them changed."""
    return frozenset(map(_inputs, plan.forks))


class SeenAnswers:
    """The answers of one plan that a backend has seen. Rules and models have separate lists."""

    def __init__(self, key: str, *, by_model: bool) -> None:
        self._store = plan_store(key)
        self._list = "seen_by_model" if by_model else "seen_by_rules"

    def has_news(self, plan: Plan, baseline: frozenset[str], saved: Plan) -> bool:
        """Whether what was `saved`, as far as it still stands in `plan`, gives reason to start a pass."""
        said = {
            said_key(thread)
            for thread in plan.threads
            if thread.state in ("answered", "working") and thread.answer.text
        }
        said |= {said_key(fork) for fork in plan.forks if fork.answer.text and _inputs(fork) not in baseline}
        was_saved = {*map(said_key, saved.threads), request_key(saved)}
        return bool(({*said, request_key(plan)} & was_saved) - {None, *texts_in(self._store.recall(), self._list)})

    def see(self, threads: Iterable[Thread], request: str | None = None) -> None:
        if keys := [said_key(thread) for thread in threads if thread.answer.text] + ([request] if request else []):
            self._store.update(
                lambda record: {self._list: list(dict.fromkeys(texts_in(record, self._list) + keys))[-_KEPT:]}
            )

    def forget(self, threads: Iterable[Thread]) -> None:
        if keys := set(map(said_key, threads)):
            self._store.update(lambda record: {self._list: [s for s in texts_in(record, self._list) if s not in keys]})

    def note_result(self, backend: Backend, plan: Plan, purpose: Purpose) -> None:
        self._store.update(lambda _: {f"left by {purpose}": _state(backend, plan)})

    def is_last_result(self, backend: Backend, plan: Plan, purpose: Purpose) -> bool:
        """Whether the plan is exactly as this backend's last complete pass left it."""
        return self._store.recall().get(f"left by {purpose}") == _state(backend, plan)


def _state(backend: Backend, plan: Plan) -> str:
    return digest(f"{backend.destination}\n{plan.text}")
