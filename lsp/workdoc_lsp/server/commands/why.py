"""`workdoc.why`: the decisions behind any file, a line of it, or some words."""

import asyncio
from typing import Any

from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.server.commands.arguments import Arguments
from workdoc_lsp.server.state.document import path_of
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.positions import Json
from workdoc_lsp.store.project import Projects


def register(session: Session) -> None:
    @session.command("workdoc.why")
    async def why(*values: Any) -> Json:
        given = Arguments(session, values).values
        try:
            return await asyncio.to_thread(_answer, session, given)
        except WorkspaceError as error:
            return {"decisions": [], "remark": str(error)}


def _answer(session: Session, given: Json) -> Json:
    """A line's own decisions come first, and then the rest of its file's."""
    from workdoc_lsp.memory.why import Question, about_file, answer  # Slow to load.

    folders, may_use_git = session.folders, session.client.allows_git
    projects, path = Projects(folders, folders[0] if folders else None), path_of(given["uri"])
    line, text = given.get("line"), given.get("text")
    if given.get("words") or not path:
        question = Question(
            projects.at(path.parent) if path else projects.current, str(given.get("words") or ""), is_file=False
        )
    else:
        question = about_file(path, None, projects)
    whole, own = answer(question, may_use_git=may_use_git), []
    if whole.decisions and question.is_file and isinstance(line, int) and may_use_git:
        own = answer(question._replace(line=line + 1), text=text if isinstance(text, str) else None).decisions
    root = question.project.root
    ordered = whole._replace(decisions=[*own, *(each for each in whole.decisions if each not in own)])
    decisions = [
        each | {"uri": (root / each["plan"]).as_uri(), "madeLine": place < len(own)}
        for place, each in enumerate(ordered.as_json(root))
    ]
    return {"decisions": decisions, "remark": whole.remark}
