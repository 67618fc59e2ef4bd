"""Finds each saved answer whose question another program has changed. `editor/following.py` asks it again."""

from weakref import WeakKeyDictionary

from workdoc_grammar.queries.asked import as_asked
from workdoc_lsp.memory.saved_answers import SavedAnswers
from workdoc_lsp.server.state.disk import Disk
from workdoc_lsp.server.state.document import Document
from workdoc_lsp.server.state.outside_writes import Write
from workdoc_lsp.server.state.session import Session


def register(session: Session) -> None:
    checked: WeakKeyDictionary[Disk, Write | None] = WeakKeyDictionary()

    def on_change(document: Document) -> None:
        """As a plan opens, and after each write. Not in the background, since a save may be the next message."""
        if not (disk := document.disk) or not document.path or not document.is_plan:
            return
        write = disk.writes.unchecked[-1] if disk.writes.unchecked else None
        if disk in checked and (write is None or write is checked[disk]):
            return
        checked[disk], answers = write, SavedAnswers.of_file(document.path)
        if write:
            answers.note_if_moved(write.before, write.after)
        disk.writes.ask_again({(as_asked(each), each.answer.text) for each in answers.moved_in(disk.base)})

    session.on_change.append(on_change)
