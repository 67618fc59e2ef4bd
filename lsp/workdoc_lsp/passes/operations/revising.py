"""The `revise` operation, which replaces quoted text in a plan at the person's request."""

from dataclasses import dataclass, field

from workdoc_grammar.edits.revising import revise
from workdoc_grammar.errors import RefusedError, require
from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.lookup import ThreadName
from workdoc_grammar.queries.search import find_all, find_once, text_in
from workdoc_lsp.passes.operations.operation import Applied, Effect, Requested
from workdoc_lsp.passes.operations.rebasing import Rebase


class ChangedMeanwhileError(RefusedError):
    """The person edited that block during the pass. What asked for the change waits for the next one."""


@dataclass(frozen=True, kw_only=True)
class Revise(Requested):
    for_: ThreadName = field()
    old: str
    new: str

    @property
    def intent(self) -> str:
        return f"reword “{shorten(self.old, 40)}”"

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        if _blocks(rebase.snapshot, self.old) != _blocks(rebase.start, self.old):
            raise ChangedMeanwhileError("the human has changed that text meanwhile")
        span = find_once(plan, self.old, exactly=True)
        after = revise(plan, span, self.new)
        if rebase.asker(self.for_).kind != "comment":
            for run in rebase.typed_runs(plan):
                words = wording(text_in(plan, run))
                is_lost = run.overlaps(span) and wording(after.text).count(words) < wording(plan.text).count(words)
                require(
                    not is_lost,
                    f"that would remove “{shorten(text_in(plan, run), 40)}”, which the human has just typed",
                )
        section = plan.parts[plan.index_at(span.line)].section
        name = f"“{shorten(section.headings[0].title, 30)}”" if section.headings else "the opening"
        step = plan.work.step_at(span.line)
        return Applied(after, Effect.REVISED, step.name if step and step.number else name, changes_plan=True)


def _blocks(plan: Plan, quote: str) -> list[str]:
    """The whole text of the blocks in which the quote stands."""
    lines = [line for span in find_all(plan, quote, exactly=True) for line in range(span.line, span.end_line + 1)]
    return [plan.own_text(piece) for piece in dict.fromkeys(map(plan.piece_at, lines)) if piece]
