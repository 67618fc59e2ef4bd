"""What passes have seen of a plan. It is what keeps a save from starting the same pass twice."""

from collections.abc import Iterable
from typing import Any

from workdoc_grammar.markdown.text import digest
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_lsp.agent.backends.backend import Backend
from workdoc_lsp.workspace.state import plan_store

_KEPT = 20_000


def form(fork: Fork) -> str:
    """The question and the human's answers. Nothing that a pass writes alters it."""
    options = [option.text for option in fork.options]
    return digest(repr((fork.number, fork.title, options, _answers(fork))))


def _answers(fork: Fork) -> list[str]:
    return [text for slot in fork.inputs if (text := slot.text)]


def _inputs(fork: Fork) -> str:
    return digest(repr((fork.number, _answers(fork))))


def baseline_of(plan: Plan) -> frozenset[str]:
    """The Inputs as they are when a file is opened, to tell later which of them changed."""
    return frozenset(map(_inputs, plan.forks))


class Memory:
    """One plan's record, as it concerns one backend. What rules have seen, a model has not."""

    def __init__(self, key: str, *, by_model: bool) -> None:
        self._store = plan_store(key)
        self._list = "seen_by_model" if by_model else "seen_by_rules"

    def _seen_in(self, record: dict[str, Any]) -> list[str]:
        seen = record.get(self._list)
        return [each for each in seen if isinstance(each, str)] if isinstance(seen, list) else []

    def unseen(self, plan: Plan, baseline: frozenset[str]) -> list[Fork]:
        """The forks that give a save reason to start a pass."""
        seen = set(self._seen_in(self._store.recall()))
        return [
            fork
            for fork in plan.forks
            if fork.answer.kind != "empty"
            and (fork.state != "settled" or _inputs(fork) not in baseline)
            and form(fork) not in seen
        ]

    def see(self, forks: Iterable[Fork]) -> None:
        if forms := [form(fork) for fork in forks if fork.answer.kind != "empty"]:
            self._store.update(lambda record: {self._list: list(dict.fromkeys(self._seen_in(record) + forms))[-_KEPT:]})

    def forget(self, forks: Iterable[Fork]) -> None:
        if forms := set(map(form, forks)):
            self._store.update(lambda record: {self._list: [s for s in self._seen_in(record) if s not in forms]})

    def left(self, backend: Backend, plan: Plan) -> None:
        self._store.update(lambda _: {"left": _state(backend, plan)})

    def was_left_by(self, backend: Backend, plan: Plan) -> bool:
        """Whether the plan is exactly as this backend's last complete pass left it."""
        return self._store.recall().get("left") == _state(backend, plan)


def _state(backend: Backend, plan: Plan) -> str:
    return digest(f"{backend.destination}\n{plan.text}")
