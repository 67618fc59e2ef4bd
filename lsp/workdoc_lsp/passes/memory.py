"""What passes have seen of a plan. It is what keeps a save from starting the same pass twice."""

from collections.abc import Iterable

from workdoc_grammar.fork import Fork
from workdoc_grammar.plan import Plan
from workdoc_grammar.text import digest
from workdoc_lsp.agent.backend import Backend
from workdoc_lsp.workspace.cache import recall, remember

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
        self._key = key
        self._list = "seen_by_model" if by_model else "seen_by_rules"

    def _seen(self) -> list[str]:
        return list(recall(self._key).get(self._list, []))

    def unseen(self, plan: Plan, baseline: frozenset[str]) -> list[Fork]:
        """The forks that give a save reason to start a pass."""
        seen = set(self._seen())
        return [
            fork
            for fork in plan.forks
            if fork.answer.kind != "empty"
            and (fork.state != "settled" or _inputs(fork) not in baseline)
            and form(fork) not in seen
        ]

    def see(self, forks: Iterable[Fork]) -> None:
        forms = dict.fromkeys([*self._seen(), *(form(fork) for fork in forks if fork.answer.kind != "empty")])
        remember(self._key, **{self._list: list(forms)[-_KEPT:]})

    def forget(self, forks: Iterable[Fork]) -> None:
        if forms := set(map(form, forks)):
            remember(self._key, **{self._list: [seen for seen in self._seen() if seen not in forms]})

    def left(self, backend: Backend, plan: Plan) -> None:
        remember(self._key, left=_state(backend, plan))

    def was_left_by(self, backend: Backend, plan: Plan) -> bool:
        """Whether the plan is exactly as this backend's last complete pass left it."""
        return recall(self._key).get("left") == _state(backend, plan)


def _state(backend: Backend, plan: Plan) -> str:
    return digest(f"{backend.destination}\n{plan.text}")
