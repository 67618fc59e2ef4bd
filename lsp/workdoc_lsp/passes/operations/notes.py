"""The `note` operation, which adds an item to a list such as the facts, the risks or the files to change."""

from dataclasses import dataclass

from workdoc_grammar.edits.notes import add_file, add_note
from workdoc_grammar.errors import RefusedError
from workdoc_grammar.layout.labels import CHECKLISTS
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.plan import Plan
from workdoc_lsp.passes.operations.operation import Applied, Effect, Requested
from workdoc_lsp.passes.operations.rebasing import Rebase

_PROGRESS = ("facts", "unknowns", "next_action")
_FILES = ("change", "unchanged")
_KEYS = (*_PROGRESS, "goal", "invariants", "risks", *_FILES, *CHECKLISTS)


@dataclass(frozen=True)
class Note(Requested):
    is_strict = False
    key: str
    text: str

    @property
    def intent(self) -> str:
        return f"note “{shorten(self.text, 40)}”"

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        key = next((key for key in _KEYS if comparable(self.key) in (comparable(key), key[:-1])), None)
        if not key:
            raise RefusedError(f"`key` must be one of {', '.join(_KEYS)}")
        if key in _FILES:
            return Applied(add_file(plan, self.text, changes=key == "change"), Effect.NOTED, "files", changes_plan=True)
        return Applied(add_note(plan, key, self.text), Effect.NOTED, key.replace("_", " "), key not in _PROGRESS)
