"""The `departure` operation, by which an audit says where the work differs from the plan."""

from dataclasses import dataclass

from workdoc_grammar.edits.comments import add_comment_on_code
from workdoc_grammar.errors import require
from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.text import one_line, shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.search import find_all, text_in
from workdoc_grammar.threads.code_places import CodePlace, quoted
from workdoc_lsp.passes.operations.comments import MAX_REMARKS
from workdoc_lsp.passes.operations.operation import Applied, Effect, Operation
from workdoc_lsp.passes.operations.rebasing import Rebase

_LONGEST_QUOTE = 200


@dataclass(frozen=True)
class Departure(Operation):
    """Starts a thread on a line of the work. Both the plan's words and the place must be real."""

    purposes = ("audit", "pass")
    quote: str
    path: str
    line: int
    text: str

    @property
    def intent(self) -> str:
        return f"report a departure in {shorten(self.path, 60)}"

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        require(
            len(plan.comments) - len(rebase.start.comments) < MAX_REMARKS,
            f"a pass starts at most {MAX_REMARKS} threads",
        )
        spans = find_all(plan, self.quote)
        earlier = None if spans else rebase.find_earlier(self.quote, None)
        require(spans or earlier, f"“{shorten(self.quote)}” is not in the plan; quote its words exactly")
        code = rebase.diff_lines().get((self.path, self.line))
        require(code is not None, f"{shorten(self.path)}:{self.line} is no place in the diff")
        place = CodePlace(self.path, self.line, quoted(code or ""))
        source, words = (earlier.label, earlier.quote) if earlier else ("The plan", text_in(plan, spans[0]))
        lead = f"{source} says “{shorten(one_line(plain(words)), _LONGEST_QUOTE)}”."
        after, added = add_comment_on_code(plan, place, f"{lead} {self.text}", by_agent=True)
        there = (each for each in plan.comments if each.at and each.at._replace(line=self.line) == place)
        # The person may have closed it, and another audit must not ask again.
        is_known = any(each.said[0].text.startswith(added.said[0].text[: len(lead)]) for each in there if each.said)
        return Applied(plan if is_known else after, Effect.REMARKED, f"{self.path}:{self.line}")
