"""Says which comments are about the work, and which decisions bear on a step."""

import re
from collections.abc import Collection
from typing import TypeGuard

from workdoc_grammar.markdown.paths import paths_in, unescaped
from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import standing
from workdoc_grammar.queries.statements import Statement, binding_statements
from workdoc_grammar.threads.comments import Comment
from workdoc_grammar.threads.references import find_references
from workdoc_grammar.threads.thread import Thread
from workdoc_grammar.work.globs import is_planned_as
from workdoc_grammar.work.step import Step


def has_begun(plan: Plan) -> bool:
    """Whether there may be work to look at."""
    return any(step.state != "pending" for step in plan.work.steps) or plan.work.start is not None


def is_on_work(thread: Thread | None, plan: Plan) -> TypeGuard[Comment]:
    """One on a line of code is. So is any other comment, once an approved plan has no step left."""
    if not isinstance(thread, Comment) or thread.changes:
        return False
    return thread.at is not None or is_over(plan)


@remembered
def is_over(plan: Plan) -> bool:
    """Whether it is approved, and has no step left."""
    steps = plan.work.steps
    return bool(steps) and not any(step.is_due for step in steps) and standing(plan) == "approved"


def decisions_on(plan: Plan, step: Step, changed: Collection[str]) -> list[Statement]:
    """Those that name it or that it names, and those that name one of its files or the same code."""
    words = step.prose or step.text
    forks = {each.number for each in find_references(words) if each.certain and each.kind != "step"}
    files, code = {*changed, *step.named_files}, _code_in(words)

    def bears(decision: Statement) -> bool:
        text = f"{decision.fork.title} {decision.text}" if decision.fork else decision.text
        return (
            bool(decision.fork and decision.fork.number is not None and decision.fork.number in forks)
            or any(each.kind == "step" and str(each.number) == step.number for each in find_references(text))
            or any(is_planned_as(path.name, name) for path in paths_in(unescaped(text)) for name in files)
            or bool(code & _code_in(text))
        )

    return [each for each in binding_statements(plan) if each.kind != "file" and bears(each)]


def _code_in(text: str) -> set[str]:
    return set(re.findall(r"`([^`]+)`", text))
