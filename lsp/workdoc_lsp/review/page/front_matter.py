"""Turns the lines of front matter into blocks that read as prose: labelled values, lists, and Cursor's todos."""

from workdoc_grammar.dialects.dialect import MARKS
from workdoc_grammar.layout.passages import flat
from workdoc_grammar.layout.pieces import Piece, PieceKind
from workdoc_grammar.markdown.inline import as_code
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.plan import Plan, parse
from workdoc_grammar.work.step import Step
from workdoc_grammar.work.todos import read_todos
from workdoc_lsp.review.page.blocks import ShownBlock

_FIELD = pattern(r"(?s)(\s*)([\w-]+):(?:\s+(?:[|>][+-]?(?:\s+|$))?(.*)|$)")
_ITEM = pattern(r"(?s)(\s*)-(?:\s+(.*)|$)")
_WORD_EDGE = pattern(r"[_-]|(?<=[a-z])(?=[A-Z])")


def with_front_matter_read(plan: Plan, blocks: list[ShownBlock]) -> list[ShownBlock]:
    if not (end := plan.parts[0].section.front_matter_end):
        return blocks
    first, *_, last = [at for at, each in enumerate(blocks) if each.piece.start < end and each.change != "removed"]
    todos = {step.line: step for step in _todos_in(plan)}
    shown = [
        _todo(lines, todo) if (todo := _todo_at(lines[0], todos)) else _entry(lines)
        for lines in _entries(blocks[first + 1 : last], todos)
    ]
    rule = blocks[last]._replace(piece=blocks[last].piece._replace(kind="rule"), change=None)
    return [*blocks[:first], *shown, rule, *blocks[last + 1 :]]


def _todos_in(plan: Plan) -> list[Step]:
    return flat(read_todos(plan.parts[0].section))


def _todo_at(line: ShownBlock, todos: dict[int, Step]) -> Step | None:
    return None if line.change == "removed" else todos.get(line.piece.start)


def _entries(lines: list[ShownBlock], todos: dict[int, Step]) -> list[list[ShownBlock]]:
    """The lines of each todo, field or item. A line that was removed stands alone."""
    entries: list[list[ShownBlock]] = []
    current: list[ShownBlock] = []
    for line in lines:
        if line.change == "removed":
            entries.append([line])
            continue
        if current and _todo_at(current[0], todos):
            goes_on = _margin(line.text) > _margin(current[0].text) and not _todo_at(line, todos)
        else:
            goes_on = (
                bool(current) and _margin(line.text) > 0 and not (_FIELD.match(line.text) or _ITEM.match(line.text))
            )
        if not goes_on:
            entries.append(current := [])
        current.append(line)
    return entries


def _margin(text: str) -> int:
    return len(text) - len(text.lstrip())


def _todo(lines: list[ShownBlock], todo: Step) -> ShownBlock:
    """Its words and its state. Its other fields show only if nothing else has changed."""
    block = _joined(lines, "item", f"- [{MARKS[todo.state]}] {todo.text}")
    if not (changed := [line for line in lines if line.change]):
        return block
    earlier = "".join(f"  {line.strip()}\n" for line in _earlier(lines))
    if not (was := _todos_in(parse(f"---\ntodos:\n{earlier}---\n"))):
        return block._replace(change="added")
    if was[0].text != todo.text:
        return block._replace(change="changed", was=f"- {was[0].text}")
    if all(line.change == "moved" for line in changed):
        return block._replace(change="moved")
    old, new = (
        " ".join([block.text, *(as_code(text.lstrip(" -")) for text in texts)])
        for texts in (_earlier(changed), [line.text for line in changed])
    )
    return block._replace(text=new, change="changed", was=old)


def _entry(lines: list[ShownBlock]) -> ShownBlock:
    text, earlier = "\n".join(line.text for line in lines), "\n".join(_earlier(lines))
    block = _joined(lines, "item" if _ITEM.match(text) else "paragraph", _worded(text))
    if len({line.change for line in lines}) == 1 and lines[0].change != "changed":
        return block
    return block._replace(change="changed", was=_worded(earlier))


def _earlier(lines: list[ShownBlock]) -> list[str]:
    return [line.was or line.text for line in lines if line.change != "added"]


def _joined(lines: list[ShownBlock], kind: PieceKind, text: str) -> ShownBlock:
    return lines[0]._replace(piece=Piece(kind, lines[0].piece.start, lines[-1].piece.end, ""), text=text)


def _worded(yaml: str) -> str:
    if field := _FIELD.match(yaml):
        return f"{field[1]}**{sentence_case(_WORD_EDGE.sub(' ', field[2]).lower())}:** {_unquoted(field[3] or '')}"
    return f"- {_unquoted(item[2] or '')}" if (item := _ITEM.match(yaml)) else yaml


def _unquoted(value: str) -> str:
    value = " ".join(value.split())
    is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
    return value[1:-1].replace('\\"', '"') if is_quoted else "none" if value == "[]" else value
