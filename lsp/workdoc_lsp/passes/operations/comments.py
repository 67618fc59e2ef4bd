"""The operations that answer or start a comment thread."""

from dataclasses import dataclass

from workdoc_grammar.edits import comments
from workdoc_grammar.edits.approvals import answer_request
from workdoc_grammar.errors import require
from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.lookup import find_thread, names_thread
from workdoc_grammar.queries.search import find_once, text_in
from workdoc_grammar.threads.comments import Comment
from workdoc_grammar.threads.questions.question import Question
from workdoc_lsp.passes.operations.forks import reply_in_question
from workdoc_lsp.passes.operations.operation import Applied, Effect, Operation
from workdoc_lsp.passes.operations.rebasing import REQUEST, OvertakenError, Rebase

_NOT_MADE = "(The change itself was refused, so the plan does not have it.)"
MAX_REMARKS = 10


@dataclass(frozen=True)
class Respond(Operation):
    """Replies to a comment, an unlabelled remark or a request for changes."""

    comes_last = True
    comment: str
    """A `ref`, the quoted words of a remark that has no label, or `changes`."""
    text: str
    close: bool = False

    @property
    def intent(self) -> str:
        return "answer a comment"

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        original = find_thread(rebase.snapshot, self.comment) if names_thread(rebase.snapshot, self.comment) else None
        if isinstance(original, Question):
            return reply_in_question(plan, rebase, original, self.text)
        require(not original or original.kind == "comment", "that is a fork; use `reply` or `settle`")
        if isinstance(original, Comment):
            comments.require_turn(original, close=self.close)
        asker = rebase.asker(self.comment)
        if asker in rebase.postponed and original:
            raise OvertakenError(original)
        # If the change was refused, the reply must neither claim it nor close the thread.
        is_unmet = asker in rebase.unmet
        text = f"{self.text} {_NOT_MADE}" if is_unmet else self.text
        if asker.kind == REQUEST:
            return Applied(_answer_request(plan, text), Effect.RESPONDED, "the request for changes")
        if isinstance(original, Comment):
            comment = rebase.comment(plan, original)
        else:
            plan, comment = comments.to_comment(plan, rebase.remark(plan, self.comment))
        after = comments.respond(plan, comment, text, close=self.close and not is_unmet)
        return Applied(after, Effect.RESPONDED, f"“{shorten(comment.title, 30)}”")


def _answer_request(plan: Plan, text: str) -> Plan:
    """Answers a request for changes. A reply that asks a question becomes a thread, so the person can answer."""
    if "?" not in text:
        return answer_request(plan, text)
    after = answer_request(plan, "with a question.")
    return comments.add_remark(after, plan.work.approvals[-1].end + 1, text)[0]


@dataclass(frozen=True)
class Remark(Operation):
    """Starts a comment thread on some quoted words."""

    purposes = ("review", "pass")
    on: str
    text: str

    @property
    def intent(self) -> str:
        return f"comment on “{shorten(self.on, 40)}”"

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        require(
            len(plan.comments) - len(rebase.start.comments) < MAX_REMARKS,
            f"a pass starts at most {MAX_REMARKS} threads",
        )
        span = find_once(plan, self.on)
        after, added = comments.add_remark(plan, span.end_line, self.text, text_in(plan, span))
        require(all(added.opening != each.opening for each in plan.comments), "a thread there says that already")
        return Applied(after, Effect.REMARKED, f"“{shorten(added.on, 30)}”")
