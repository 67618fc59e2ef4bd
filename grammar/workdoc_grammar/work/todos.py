"""Steps kept as `todos` in front matter."""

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
_FIELD = pattern(
    r"(?P<indent> *)(?P<dash>- +)?(?P<key>id|content|status): *(?P<quote>[\"']?)(?P<value>.*?)(?P=quote) *$"
)


@lru_cache(maxsize=4)
def read_todos(top: Section) -> list[Run[Step]]:
    """Read by line, because the YAML that these tools write is often not valid, and an edit needs the place."""
    if not top.blocks or top.blocks[0].kind != "front_matter":
        return []
    todos: list[dict[str, tuple[int, re.Match[str]]]] = []
    wrapped: dict[int, list[str]] = {}
    is_inside, last = False, 0
    for line, text in enumerate(map(bare, top.lines[: top.blocks[0].end - 1])):
        if text[:1].isalpha():
            is_inside = text.rstrip() == "todos:"
        elif is_inside and (field := _FIELD.match(text[:2000])):
            if field["dash"] or not todos:
                todos.append({})
            todos[-1][field["key"]], last = (line, field), line
        elif is_inside and not re.match(r" *(?:\w+:|- )", text):
            wrapped.setdefault(last, []).append(text.strip())
    return as_runs([_step(todo, wrapped) for todo in todos if "content" in todo])


def _step(todo: dict[str, tuple[int, re.Match[str]]], wrapped: dict[int, list[str]]) -> Step:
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
