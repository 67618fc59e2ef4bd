"""Reports edits that no pass has read."""

from collections.abc import Iterator

from workdoc_grammar.markdown.text import counted
from workdoc_grammar.plan import Plan
from workdoc_lsp.lint.earlier import Earlier, unread
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule


def check_history(plan: Plan, earlier: Earlier) -> Iterator[Finding]:
    # A fork has findings of its own, to say whose turn it is.
    if edits := [edit for edit in unread(plan, earlier) if not plan.fork_at(edit.line)]:
        others = f" Nor has one read {counted(len(edits) - 1, 'other edit')}." if len(edits) > 1 else ""
        message = f"No pass has read this edit.{others} Run a pass, or make it a comment so that a save starts one."
        yield Finding(plan.line_span(min(edits[0].line, plan.line_count - 1)), message)


RULE = Rule(
    "unread-edit",
    "hint",
    "The plan was edited outside its threads since the last pass. That starts no pass, but the next one is shown it.",
    lambda plan: (),
    is_routine=True,
    check_history=check_history,
)
