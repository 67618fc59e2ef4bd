"""Keeps a half-typed answer out of the file, when the person starts typing during one of our automatic saves.

VS Code saves whatever has been typed by the time that it writes. A waiter or a pass would take the "B" of "B, but…" for
a whole answer.
"""

from workdoc_grammar.plan import Plan
from workdoc_lsp.server.state.document import Document
from workdoc_lsp.server.state.session import Session


def register(session: Session) -> None:
    async def look() -> None:
        for document in session.documents.values():
            _take_back(document)

    session.every(0.1, look)


def _take_back(document: Document) -> None:
    """Only once the person has typed on. Until then the editor shows those words as saved, and would reload."""
    if not document.overtaken or not (disk := document.disk) or disk.is_saving:
        return
    asked, written = document.overtaken
    caught = _answers(written) - _answers(asked)
    if not caught or disk.base is not written:
        document.overtaken = None
    elif caught - _answers(document.plan):
        document.overtaken = None
        disk.put_back(asked)


def _answers(plan: Plan) -> set[tuple[str, str]]:
    return {(thread.title, thread.answer.text) for thread in plan.threads if thread.answer.text}
