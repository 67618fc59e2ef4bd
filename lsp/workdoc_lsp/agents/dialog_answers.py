"""Writes what the person answered in an agent's own dialog into the plan, so that the decision outlasts the chat."""

from collections.abc import Sequence
from contextlib import suppress

from workdoc_grammar.edits import comments, forks
from workdoc_grammar.edits.guard import changed_fork
from workdoc_grammar.edits.new_forks import Draft, add_fork
from workdoc_grammar.edits.questions import answer_question
from workdoc_grammar.edits.settling import choose, resolve_from_answer, settle
from workdoc_grammar.errors import RefusedError
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import standing
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.options import Option
from workdoc_grammar.threads.questions import question as foreign
from workdoc_grammar.threads.thread import Thread
from workdoc_lsp.agents.events import Question


def with_answer(plan: Plan, question: Question) -> Plan:
    """The answer goes to the thread that asks the same, or else into a new settled fork.

    A new fork would void an approval. So once there is one, the answer is a closed comment on the step in hand.
    """
    thread = _thread_asking(plan, question)
    if thread and _has_answer(thread, question):
        return plan
    if isinstance(thread, foreign.Question) and thread.state != "settled":
        return answer_question(plan, thread, _words(question))
    if isinstance(thread, Fork):
        reopened = forks.reopen(plan, thread) if thread.state == "settled" else plan
        return _answered(reopened, changed_fork(plan, reopened, thread), question)
    if standing(plan) == "approved":
        return _as_comment(plan, question)
    title, _, description = question.text.strip().partition("\n")
    options = [f"{label}: {about}" if about else label for label, about in question.options.items()]
    with suppress(RefusedError):  # Some words cannot be options, such as a list of their own.
        plan = add_fork(plan, Draft(title, description, options))
        return _answered(plan, plan.forks[-1], question)
    plan = add_fork(plan, Draft(question.text))
    return _answered(plan, plan.forks[-1], question)


def _words(question: Question) -> str:
    return "\n\n".join(filter(str.strip, [question.answer, question.note]))


def _thread_asking(plan: Plan, question: Question) -> Thread | None:
    titles = {comparable(question.text), comparable(question.text.strip().partition("\n")[0])}
    return next((each for each in plan.threads if each.kind != "comment" and comparable(each.title) in titles), None)


def _has_answer(thread: Thread, question: Question) -> bool:
    if isinstance(thread, Fork) and (option := _picked(thread.options, question)) and not question.note:
        return thread.state == "settled" and thread.answer.option == option
    return comparable(_words(question)) in map(comparable, thread.words[-1:])


def _picked(options: Sequence[Option], question: Question) -> Option | None:
    """The one option whose text starts with the label that the person picked."""
    label = comparable(question.answer).split() if question.answer in question.options else []
    whole = comparable(f"{question.answer} {question.options.get(question.answer, '')}")
    fitting = [each for each in options if label and comparable(each.text).split()[: len(label)] == label]
    fitting = [each for each in fitting if comparable(each.text) == whole] or fitting
    return fitting[0] if len(fitting) == 1 else None


def _answered(plan: Plan, fork: Fork, question: Question) -> Plan:
    """A question in return, or an answer below words that may qualify it, is left for the agent to write up."""
    option = _picked(fork.options, question)
    if option and not question.note:
        return choose(plan, fork, option)
    after = forks.answer(plan, fork, _words(question))
    if _is_question(question) or fork.answer.kind != "empty":
        return after
    answered = changed_fork(plan, after, fork)
    if option:
        return settle(after, answered, option, f"{option.in_full}\n\n{question.note}")
    return resolve_from_answer(after, answered)


def _is_question(question: Question) -> bool:
    typed = question.note if question.answer in question.options else _words(question)
    return typed.rstrip().endswith(("?", "？"))


def _as_comment(plan: Plan, question: Question) -> Plan:
    step = plan.work.first_due
    plan, comment = comments.add_remark(plan, step.end - 1 if step else 0, question.text)
    about = question.options.get(question.answer)
    words = "\n\n".join(filter(None, [f"{question.answer}: {about}" if about else question.answer, question.note]))
    plan, comment = comments.continue_comment(plan, comment, words)
    return plan if _is_question(question) else comments.close_comment(plan, comment)
