"""Parses the steps that are kept as `todos` in front matter, as Cursor writes them."""

import re
from functools import lru_cache

from workdoc_grammar.dialects.dialect import StepState
from workdoc_grammar.layout.passages import Run, as_runs
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.layout.sections import Section
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import Span, bare
from workdoc_grammar.work.step import Step

STATUSES: dict[StepState, str] = {
    "pending": "pending",
    "in_progress": "in_progress",
    "done": "completed",
    "skipped": "cancelled",
}
_STATES = {status: state for state, status in STATUSES.items()}
_FIELD = pattern(r" *(?:- +)?(?P<key>id|content|status): *(?P<quote>[\"']?)(?P<value>.*?)(?P=quote) *$")
_ITEM = pattern(r" *-(?: |$)")
_Fields = dict[str, tuple[int, re.Match[str]]]


@lru_cache(maxsize=4)
def read_todos(top: Section) -> list[Run[Step]]:
    todos, wrapped = _items(top)
    return as_runs([_step(todo, wrapped) for todo in todos.values() if "content" in todo])


def unread_todos(top: Section) -> list[int]:
    """The lines of the todos that have no `content:` line."""
    return [line for line, todo in _items(top)[0].items() if "content" not in todo]


def _items(top: Section) -> tuple[dict[int, _Fields], dict[int, list[str]]]:
    """By line: each item's fields, and the text that runs on below a field.

    No parser is used, because the YAML that these tools write is often not valid, and an edit needs the place.
    """
    todos: dict[int, _Fields] = {}
    wrapped: dict[int, list[str]] = {}
    if not top.front_matter_end:
        return todos, wrapped
    is_inside, last, depth = False, 0, 0
    for line, text in enumerate(map(bare, top.lines[: top.front_matter_end - 1])):
        if text[:1].isalpha():
            is_inside = text.rstrip() == "todos:"
        elif is_inside:
            item, field = _ITEM.match(text), _FIELD.match(text[:2000])
            depth = depth or (item.end() if item else 0)
            # A deeper item with no field is one of a todo's dependencies.
            if (item and (field or item.end() <= depth)) or (field and not todos):
                todos[line] = {}
            if field:
                todos[next(reversed(todos))][field["key"]], last = (line, field), line
            elif not item and not re.match(r" *\w+:", text):
                wrapped.setdefault(last, []).append(text.strip())
    return todos, wrapped


def _step(todo: _Fields, wrapped: dict[int, list[str]]) -> Step:
    lines = [line for line, _ in todo.values()]
    line, content = todo["content"]
    text = " ".join([content["value"].lstrip("|>-"), *wrapped.get(line, [])]).strip(' "').replace('\\"', '"')
    row = Row("item", min(lines), min(lines) + 1, text, is_yaml=True)
    step = Step(todo["id"][1]["value"] if "id" in todo else None, text, "pending", row, max(lines) + 1)
    if "status" not in todo:
        return step
    line, status = todo["status"]
    state = _STATES.get(status["value"].replace("-", "_"), "pending")
    return step._replace(state=state, status=Span(line, status.start("value"), line, status.end("value")))
