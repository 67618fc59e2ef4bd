"""Comments on the work. Each lives in the plan, quotes a line of code, and follows that line as it moves."""

import asyncio
from contextlib import suppress
from pathlib import Path

from workdoc_grammar.edits.comments import add_comment_on_code
from workdoc_grammar.errors import require
from workdoc_grammar.markdown.text import counted
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.terms import is_accepted
from workdoc_grammar.threads.code_places import CodePlace, quoted
from workdoc_grammar.threads.comments import Comment
from workdoc_lsp.errors import RequestError, WorkspaceError
from workdoc_lsp.gate.measuring import measure
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.review.following_lines import code_in, line_in, line_now, lines_of, pin
from workdoc_lsp.store.files import is_there, real_path
from workdoc_lsp.store.secrets import is_secret
from workdoc_lsp.store.target import Target
from workdoc_lsp.vcs import git
from workdoc_lsp.vcs.checkout import Checkout
from workdoc_lsp.vcs.diffs import texts_of


async def comment_on_code(
    target: Target, found: Found, path: Path, line: int, text: str, content: str | None = None
) -> Comment:
    """`line` counts from 1, in the `content` that the person saw, or else in the file."""
    place = await asyncio.to_thread(_place, found, path, line, content)

    def add(plan: Plan) -> tuple[Plan, Comment]:
        require(not is_accepted(plan), "the work is accepted, and the plan is closed")
        return add_comment_on_code(plan, place, text)

    before, _ = await target.commit(lambda plan: add(plan)[0], "Comment")
    return add(before)[1]


def _place(found: Found, path: Path, line: int, content: str | None) -> CodePlace:
    project = found.workplace
    if not project.holds(path := real_path(path)):
        raise RequestError(f"{path}: outside the plan's project, which is {project.root}")
    name = project.name_of(path)
    if content is None:
        content = (not is_there(path) and _deleted_text(found, name)) or code_in(path)
    lines = lines_of(content)
    if not 0 < line <= len(lines):
        raise RequestError(f"There is no line {line}; {name} has {counted(len(lines), 'line')}.")
    # The plan is committed, and sent to models.
    is_private = is_secret(Path(name)) or git.ignored(project.root, [name])
    return (
        CodePlace(name, line, "") if is_private else pin(found, CodePlace(name, line, quoted(lines[line - 1])), content)
    )


def _deleted_text(found: Found, name: str) -> str | None:
    with suppress(WorkspaceError):
        if state := measure(found, checkout := Checkout(found.workplace), lambda *_: []).before.get(name):
            return texts_of(checkout, [(name, state)])[0]
    return None


def describe_comments(found: Found, name: str, content: str | None) -> list[dict[str, object]]:
    """The threads about one file, as JSON. Each `line` is in `content`, or else in the file."""
    return [
        {
            "ref": each.ref,
            "state": each.state,
            "line": line_now(found, at) if content is None else line_in(found, at, content),
            "was": {"line": at.line, "text": at.quote},
            "said": [{"byAgent": by_agent, "text": text} for by_agent, text in each.said],
        }
        for each in found.plan.comments
        if (at := each.at) and at.path == name
    ]
