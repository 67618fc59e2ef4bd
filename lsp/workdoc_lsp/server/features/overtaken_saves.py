"""Mends the file, when the person starts typing during one of our automatic saves.

VS Code saves whatever has been typed by the time that it writes. A waiter or a pass would take the "B" of "B, but…" for
a whole answer. And where the letters only fell early, and move to a box, the save must be made after all.
"""

from workdoc_grammar.plan import Plan
from workdoc_lsp.server.state.document import Document
from workdoc_lsp.server.state.outside_writes import is_same
from workdoc_lsp.server.state.session import Session


def register(session: Session) -> None:
    async def look() -> None:
        for document in session.documents.values():
            _take_back(document)
            _ask_again(session, document)

    session.every(0.1, look)


def _ask_again(session: Session, document: Document) -> None:
    """Once each time that the buffer returns to the text, since an editor may be unable to save."""
    owed, disk = document.owed, document.disk
    if not owed or not disk or owed.version == document.version or not is_same(owed.plan, document.plan):
        return
    if not (disk.is_saving or disk.has_moved_on or disk.is_gone or disk.writes.needs_edit):
        session.ask_to_save(document, counts=owed.counts)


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
