"""Builds the JSON schema of a list of operations, and finds such a list in a model's output."""

import json
import re
from dataclasses import MISSING, fields, is_dataclass
from types import UnionType
from typing import Any, get_args, get_origin

from workdoc_grammar.markdown.text import shorten
from workdoc_lsp.errors import PassError
from workdoc_lsp.passes.operations import OPERATIONS
from workdoc_lsp.passes.operations.reading import json_name
from workdoc_lsp.store.secrets import redact

MAX_OPERATIONS = 1000
_JSON_TYPES = {str: "string", int: "integer", bool: "boolean", type(None): "null"}
_OPENING = re.compile(r'\{\s*"operations"')


def _schema(kind: Any) -> dict[str, Any]:
    if is_dataclass(kind):
        required = [json_name(f.name) for f in fields(kind) if f.default is MISSING and f.default_factory is MISSING]
        return {
            "type": "object",
            "properties": {json_name(f.name): _schema(f.type) for f in fields(kind)},
            "required": required,
        }
    if get_origin(kind) is UnionType:
        return {"anyOf": [_schema(member) for member in get_args(kind)]}
    if get_origin(kind) is list:
        return {"type": "array", "items": _schema(get_args(kind)[0])}
    return {"type": _JSON_TYPES[kind]}


def pass_schema() -> dict[str, Any]:
    variants = []
    for name, kind in OPERATIONS.items():
        schema = _schema(kind)
        properties = {"op": {"type": "string", "enum": [name]}, **schema["properties"]}
        variants.append({**schema, "properties": properties, "required": ["op", *schema["required"]]})
    operations = {"type": "array", "items": {"anyOf": variants}}
    return {"type": "object", "properties": {"operations": operations}, "required": ["operations"]}


def operations_in(value: object, author: str) -> list[object]:
    operations = value.get("operations") if isinstance(value, dict) else None
    if not isinstance(operations, list):
        raise PassError(f'{author} gave no list of operations; it must be {{"operations": […]}}. Try again.')
    if len(operations) > MAX_OPERATIONS:
        raise PassError(f"{author} gave more than {MAX_OPERATIONS:,} operations. Send them in batches.")
    return operations


def operations_in_text(text: str, author: str) -> list[object]:
    """Finds the operations in free text. Models often add a sentence, a code fence or an earlier draft."""
    start = max((opening.start() for opening in _OPENING.finditer(text)), default=max(text.find("{"), 0))
    try:
        value, _ = json.JSONDecoder().raw_decode(text, start)
    except (ValueError, RecursionError) as error:
        seen = f"It began “{shorten(redact(text), 80)}”" if text.strip() else "It was empty"
        raise PassError(
            f'{author} did not give valid JSON of the form {{"operations": […]}}. {seen}. Try again.'
        ) from error
    return operations_in(value, author)
