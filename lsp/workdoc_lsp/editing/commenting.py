"""Adds the person's comments to a plan, and continues or closes their threads."""

from collections.abc import Callable

from workdoc_grammar.edits import comments
from workdoc_grammar.markdown.text import Span, counted
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.lookup import find_comment
from workdoc_grammar.queries.search import find_once, text_in
from workdoc_grammar.threads.comments import Comment
from workdoc_lsp.errors import RequestError
from workdoc_lsp.store.target import Target


def comment_at(plan: Plan, selection: Span, text: str = "") -> tuple[Plan, Comment]:
    """Comments on the selected words, or else on the block. Inside a thread, continues that thread."""
    if thread := plan.comment_at(selection.line):
        return comments.continue_comment(plan, thread, text)
    on = text_in(plan, selection)
    on = on if len(on) > 1 else ""  # In some editors, the cursor always selects a character.
    line = selection.line + on.rstrip().count("\n")
    return comment_on(plan, line, text, on)


def comment_on(plan: Plan, line: int, text: str, on: str) -> tuple[Plan, Comment]:
    """`on` need not be words of the source, since a rendered page shows them without their markup."""
    piece = plan.piece_at(line)
    is_whole_block = piece and wording(on) == wording(plan.own_text(piece))
    return comments.add_comment(plan, line, text, "" if is_whole_block else on)


async def comment(target: Target, text: str, *, line: int | None = None, on: str | None = None) -> Comment:
    """Below the block at `line`, or below the one place that has the words `on`."""

    def add(plan: Plan) -> tuple[Plan, Comment]:
        if line is None:
            return comment_at(plan, find_once(plan, on or ""), text)
        if not 0 <= line < plan.line_count:
            raise RequestError(f"There is no line {line + 1}; the plan has {counted(plan.line_count, 'line')}.")
        return comment_at(plan, Span(line, 0, line, 0), text)

    return await _commit(target, add)


async def continue_thread(target: Target, ref: str, text: str, *, close: bool) -> Comment:
    def add(plan: Plan) -> tuple[Plan, Comment]:
        thread = find_comment(plan, ref)
        if text.strip():
            plan, thread = comments.continue_comment(plan, thread, text)
        plan = comments.close_comment(plan, thread) if close else plan
        # More words in the person's first turn give the thread a new ref.
        return plan, next((each for each in plan.comments if each.span[:2] == thread.span[:2]), thread)

    return await _commit(target, add)


async def _commit(target: Target, add: Callable[[Plan], tuple[Plan, Comment]]) -> Comment:
    before, _ = await target.commit(lambda plan: add(plan)[0], "Comment")
    return add(before)[1]
