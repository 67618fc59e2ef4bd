"""An open document. Its Plan is also its text buffer."""

from collections.abc import Callable
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from workdoc_grammar.dialects.detection import recognised
from workdoc_grammar.plan import Plan, parse
from workdoc_grammar.text import Span, TextEdit
from workdoc_lsp.rules.rule import Finding
from workdoc_lsp.server.positions import Positions
from workdoc_lsp.workspace.project import Project


def path_of(uri: str) -> Path | None:
    name = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(name) if name else None


def document_key(uri: str) -> str:
    """The same for every spelling of one URI, such as `c%3A` and `C:`."""
    return str(path_of(uri) or uri)


class Document:
    def __init__(self, item: types.TextDocumentItem, project: Project) -> None:
        self.uri = item.uri
        self.path = path_of(item.uri)
        self.version = item.version
        self.plan = parse(item.text)
        self.opened = self.plan
        self.saved_for_pass: Plan | None = None
        """The text that we asked the editor to save. That save starts no pass."""
        self.last_edited_line = 0
        self.save_is_explicit = True
        self.watchers: list[Callable[[Plan], None]] = []
        """Called after each single change, before the next."""
        self.is_plan = False
        self.join(project)

    def join(self, project: Project) -> None:
        self.project = project
        self._place = project.place_of(self.path or Path(self.uri.rpartition(":")[2]))
        self._findings: tuple[Plan, list[Finding]] | None = None
        self._recognise()

    def change(self, params: types.DidChangeTextDocumentParams, positions: Positions) -> None:
        for change in params.content_changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                ends = sorted(positions.from_client(self.plan, end) for end in (change.range.start, change.range.end))
                self.plan = self.plan.edited(TextEdit(Span(*ends[0], *ends[1]), change.text))
                self.last_edited_line = ends[0][0]
            else:
                self.plan = self.plan.with_text(change.text)
            for watcher in self.watchers:
                watcher(self.plan)
        self.version = params.text_document.version
        self._recognise()

    def _recognise(self) -> None:
        found = recognised(self.plan, self._place, was_plan=self.is_plan)
        self.plan, self.is_plan = found or self.plan, found is not None

    @property
    def findings(self) -> list[Finding]:
        if not self._findings or self._findings[0] is not self.plan:
            self._findings = self.plan, self.project.check(self.plan) if self.is_plan else []
        return self._findings[1]
