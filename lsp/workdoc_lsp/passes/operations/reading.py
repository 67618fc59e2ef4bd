"""Parses and validates one operation from its JSON."""

from dataclasses import MISSING, fields
from typing import Any

import cattrs
from cattrs.v import format_exception

from workdoc_grammar.errors import RefusedError
from workdoc_grammar.markdown.text import listed, shorten
from workdoc_grammar.queries.lookup import ThreadName
from workdoc_lsp.passes.operations import OPERATIONS
from workdoc_lsp.passes.operations.operation import Operation

MAX_TEXT = 20_000


_ALIASES = {
    "option": "choice",
    "title": "text",
    "description": "text",
    "verification": "verify",
    "status": "state",
    "for": "for_",
}


def _text(value: object, _: object) -> str:
    if not isinstance(value, str) or len(value) > MAX_TEXT:
        raise TypeError(f"expected text of at most {MAX_TEXT:,} characters")
    return value


def _fork_name(value: object, _: object) -> ThreadName:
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
_CONVERTER.register_structure_hook(ThreadName, _fork_name)
_CONVERTER.register_structure_hook(
    ThreadName | None, lambda value, kind: None if value is None else _fork_name(value, kind)
)
_CONVERTER.register_structure_hook_func(lambda kind: getattr(kind, "__origin__", None) is list, _list)


def _named_as_ours(raw: dict[str, Any], kind: type[Operation]) -> dict[str, Any]:
    """Maps the field names that models tend to guess to ours, since dropping such a field changes the meaning."""
    known = {each.name for each in fields(kind)}
    needed = {each.name for each in fields(kind) if each.default is MISSING and each.default_factory is MISSING}
    given = {key: value for key, value in raw.items() if key != "op" and (value is not None or key in needed)}
    if isinstance(given.get("recommendation"), str):
        advice = given["recommendation"]
        given["recommendation"] = {"choice": advice} if len(advice) < 3 else {"reason": advice}
    for other, ours in ({"for": "for_"} if kind.is_strict else _ALIASES).items():
        if other in given and other not in known and ours in known and ours not in given:
            given[ours] = given.pop(other)
    return given


class MalformedError(RefusedError):
    """An operation does not fit its schema. The reason names fields, so it is only shown to the author."""


def read_operation(raw: object) -> tuple[Operation, list[str]]:
    """The operation, and the names of its unknown fields."""
    name = raw.get("op") if isinstance(raw, dict) else None
    if not isinstance(raw, dict) or not isinstance(name, str) or name not in OPERATIONS:
        raise MalformedError(f"`op` must be one of {', '.join(OPERATIONS)}")
    kind = OPERATIONS[name]
    given, known = _named_as_ours(raw, kind), [each.name for each in fields(kind)]
    unknown = [f"`{shorten(key, 20)}`" for key in given if key not in known]
    if unknown and kind.is_strict:
        raise MalformedError(
            f"it has no field {listed(unknown, 'or')}; it takes {listed([json_name(key) for key in known])}"
        )
    try:
        return _CONVERTER.structure(given, kind), unknown
    except cattrs.BaseValidationError as error:
        problems = cattrs.transform_error(error, format_exception=_explain)
        raise MalformedError("; ".join(json_name(problem.replace("@ $.", "in ")) for problem in problems)) from error


def json_name(field_name: str) -> str:
    """A field's name in JSON. `for_` has an underscore only because `for` is a Python keyword."""
    return field_name.removesuffix("_")


def _explain(error: BaseException, kind: type | None) -> str:
    return str(error) if str(error).startswith("expected") else format_exception(error, kind)
