"""`note`."""

from dataclasses import dataclass

from workdoc_grammar.edits.notes import add_note
from workdoc_grammar.errors import RefusedError
from workdoc_grammar.layout.labels import Label
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.plan import Plan
from workdoc_lsp.agent.operations.operation import Applied, Effect, Rebase

_ANY_TIME: tuple[Label, ...] = ("facts", "unknowns", "next_action")
# These bind. Only a first draft, which the human has yet to read, may propose them.
_IN_A_DRAFT: tuple[Label, ...] = ("goal", "invariants")


@dataclass(frozen=True)
class Note:
    key: str
    text: str

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        allowed = _ANY_TIME + _IN_A_DRAFT if rebase.is_draft else _ANY_TIME
        label = next((label for label in allowed if comparable(self.key) in (comparable(label), label[:-1])), None)
        if not label:
            raise RefusedError(f"`key` must be one of {', '.join(allowed)}")
        return Applied(add_note(plan, label, self.text), Effect.NOTED, label.replace("_", " "))
