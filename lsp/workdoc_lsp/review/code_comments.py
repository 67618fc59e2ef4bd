"""Comments on the work. Each lives in the plan, quotes a line of code, and follows that line as it moves."""

from contextlib import suppress
from pathlib import Path

from workdoc_grammar.edits.comments import add_comment_on_code
from workdoc_grammar.markdown.text import counted, split_lines
from workdoc_grammar.threads.code_places import CodePlace, quoted
from workdoc_grammar.threads.comments import Comment
from workdoc_lsp.errors import RequestError, WorkspaceError
from workdoc_lsp.store.files import read_text, real_path
from workdoc_lsp.store.project import Project
from workdoc_lsp.store.secrets import is_secret, redact
from workdoc_lsp.store.target import Target
from workdoc_lsp.vcs import git


async def comment_on_code(target: Target, project: Project, path: Path, line: int, text: str) -> Comment:
    """`line` counts from 1."""
    if not project.holds(path := real_path(path)):
        raise RequestError(f"{path}: outside the plan's project, which is {project.root}")
    name = project.name_of(path)
    if not 0 < line <= len(lines := _lines(project, name)):
        raise RequestError(f"There is no line {line}; {name} has {counted(len(lines), 'line')}.")
    is_private = is_secret(Path(name)) or git.ignored(
        project.root, [name]
    )  # The plan is committed, and sent to models.
    place = CodePlace(name, line, "" if is_private else quoted(lines[line - 1]))
    before, _ = await target.commit(lambda plan: add_comment_on_code(plan, place, text)[0], "Comment")
    return add_comment_on_code(before, place, text)[1]


def line_now(project: Project, place: CodePlace) -> int | None:
    """None if that line is gone. One that quotes nothing cannot be followed."""
    with suppress(WorkspaceError, ValueError):
        if project.holds(real_path(project.root / place.path)):
            lines = _lines(project, place.path)
            return place.line_in(lines) if place.quote else place.line if place.line <= len(lines) else None
    return None


def _lines(project: Project, name: str) -> list[str]:
    return split_lines(redact(read_text(project.root / name)))
