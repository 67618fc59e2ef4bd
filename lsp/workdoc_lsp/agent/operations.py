"""The operations that an agent may propose, and how they are read from JSON."""

from dataclasses import dataclass, field, fields
from typing import Any

import cattrs
from cattrs.v import format_exception

from workdoc_grammar.edits.guard import RefusedError

ForkName = int | str
"""A number or a `ref`."""

MAX_TEXT = 20_000


@dataclass(frozen=True)
class Settle:
    fork: ForkName
    resolution: str
    choice: str | None = None
    supersedes: list[ForkName] = field(default_factory=list)


@dataclass(frozen=True)
class Reply:
    fork: ForkName
    text: str


@dataclass(frozen=True)
class Hold:
    fork: ForkName
    text: str


@dataclass(frozen=True)
class Reopen:
    fork: ForkName
    text: str = ""


@dataclass(frozen=True)
class Supersede:
    """For a contradiction's fork that the human settled without a pass."""

    fork: ForkName
    supersedes: list[ForkName]


@dataclass(frozen=True)
class Advice:
    choice: str | None = None
    reason: str = ""


@dataclass(frozen=True)
class Ask:
    title: str
    description: str = ""
    options: list[str] = field(default_factory=list)
    recommendation: Advice | None = None


@dataclass(frozen=True)
class Contradiction(Ask):
    quotes: list[str] = field(default_factory=list)
    forks: list[ForkName | None] = field(default_factory=list)
    """Where each quote is from, for words that stand in more than one place."""


@dataclass(frozen=True)
class Note:
    key: str
    text: str


@dataclass(frozen=True, kw_only=True)
class _StepFields:
    action: str = ""
    target: str = ""
    text: str = ""
    verify: str = ""
    gate: bool = False
    """Put an approval gate before it."""


@dataclass(frozen=True)
class AddStep(_StepFields):
    pass


@dataclass(frozen=True)
class EditStep(_StepFields):
    step: int | str
    state: str = ""


Operation = Settle | Reply | Hold | Reopen | Supersede | Ask | Contradiction | Note | AddStep | EditStep

OPERATIONS: dict[str, type[Operation]] = {
    "settle": Settle,
    "reply": Reply,
    "hold": Hold,
    "reopen": Reopen,
    "supersede": Supersede,
    "ask": Ask,
    "contradiction": Contradiction,
    "note": Note,
    "add_step": AddStep,
    "edit_step": EditStep,
}

_ALIASES = {"option": "choice", "title": "text", "description": "text", "verification": "verify", "status": "state"}


def _text(value: object, _: object) -> str:
    if not isinstance(value, str) or len(value) > MAX_TEXT:
        raise TypeError(f"expected text of at most {MAX_TEXT:,} characters")
    return value


def _fork_name(value: object, _: object) -> ForkName:
    if type(value) is not int and not isinstance(value, str):
        raise TypeError("expected a fork's number or ref")
    return value


def _list(value: object, kind: Any) -> list[Any]:
    if not isinstance(value, list):
        raise TypeError("expected a list")
    return [_CONVERTER.structure(item, kind.__args__[0]) for item in value]


_CONVERTER = cattrs.Converter()
_CONVERTER.register_structure_hook(str, _text)
_CONVERTER.register_structure_hook(bool, lambda value, _: value is True)
_CONVERTER.register_structure_hook(ForkName, _fork_name)
_CONVERTER.register_structure_hook(ForkName | None, lambda value, kind: value and _fork_name(value, kind))
_CONVERTER.register_structure_hook_func(lambda kind: getattr(kind, "__origin__", None) is list, _list)


def _named_as_ours(raw: dict[str, Any], kind: type[Operation]) -> dict[str, Any]:
    """Models guess at field names, and a guess that is dropped in silence changes the meaning."""
    known = {each.name for each in fields(kind)}
    given = {key: value for key, value in raw.items() if value is not None}
    if isinstance(given.get("recommendation"), str):
        advice = given["recommendation"]
        given["recommendation"] = {"choice": advice} if len(advice) < 3 else {"reason": advice}
    return {ours: given[other] for other, ours in reversed(_ALIASES.items()) if other in given.keys() - known} | given


def read_operation(raw: object) -> Operation:
    name = raw.get("op") if isinstance(raw, dict) else None
    if not isinstance(raw, dict) or not isinstance(name, str) or name not in OPERATIONS:
        raise RefusedError(f"`op` must be one of {', '.join(OPERATIONS)}")
    try:
        return _CONVERTER.structure(_named_as_ours(raw, OPERATIONS[name]), OPERATIONS[name])
    except cattrs.BaseValidationError as error:
        problems = cattrs.transform_error(error, format_exception=_explain)
        raise RefusedError("; ".join(problem.replace("@ $.", "in ") for problem in problems)) from error


def _explain(error: BaseException, kind: type | None) -> str:
    return str(error) if str(error).startswith("expected") else format_exception(error, kind)
