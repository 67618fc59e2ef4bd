"""Lists the actions at a place for an editor, and finds the one that an editor's command names."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from workdoc_grammar.edits import forks
from workdoc_grammar.edits.asking_again import earlier_answer
from workdoc_grammar.edits.comments import continue_comment
from workdoc_grammar.edits.places import make_room
from workdoc_grammar.edits.questions import answer_question
from workdoc_grammar.edits.steps import add_report
from workdoc_grammar.errors import RefusedError, require
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.asked import as_asked, asked_in, find_asked
from workdoc_grammar.queries.lookup import find_thread
from workdoc_grammar.threads.comments import Comment, is_proposed
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.forks.strays import find_strays
from workdoc_grammar.threads.questions.question import Question
from workdoc_grammar.threads.thread import Thread
from workdoc_grammar.work.approvals import Verdict
from workdoc_grammar.work.step import Step
from workdoc_lsp.editing.actions.accepting import accept_all, acceptable
from workdoc_lsp.editing.actions.offers import Offer, named_actions, offers
from workdoc_lsp.editing.actions.work import MOVES, VERDICTS, check_actions, commands_at
from workdoc_lsp.handover.news import SEE_COMMENTS
from workdoc_lsp.lint.action import Action
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.memory.history import History


def offers_at(
    plan: Plan, findings: Sequence[Finding], first: int, last: int, column: int = 0
) -> tuple[list[Offer], dict[str, str]]:
    """The edits for lines `first` to `last`; and by name, the titles of those that are made only on request."""
    requests, thread = commands_at(plan, first), plan.thread_at(first, column)
    if thread and thread.state == "open" and len(acceptable(plan)) > 1:
        requests["accept-all"] = "Accept all remaining recommendations"
    return offers(plan, findings, first, last, thread), requests


def list_actions(plan: Plan, line: int, column: int) -> list[dict[str, str | None]]:
    thread = plan.thread_at(line, column)
    listed = [
        (name, action.title, action.option.letter if action.option else None)
        for name, action in named_actions(plan, line, thread).items()
    ]
    listed += [(name, title, None) for name, title in commands_at(plan, line).items()]
    asked = asked_in(plan)[thread] if thread else None
    return [{"action": name, "title": title, "option": option, "asked": asked} for name, title, option in listed]


def verdict_named(name: str) -> Verdict | None:
    return VERDICTS[name][0] if name in VERDICTS else None


def step_to_check(plan: Plan, line: int, *, by_hand: bool) -> Step:
    step = plan.work.step_at(line) or plan.work.check_at(line)
    if not step or ("check" if by_hand else "verify") not in check_actions(plan, step):
        raise RefusedError(
            f"the cursor is not in a step {'with a check by hand' if by_hand else 'whose Verify is a command'}"
        )
    return step


def reporting(plan: Plan, step: Step, text: str, *, passed: bool) -> Plan:
    """Records the person's word for a step's checks by hand, unless the step has changed since they were asked."""
    marks = list(map(step.mark_of, step.by_hand))
    same = (each for each in [*plan.work.steps, *plan.work.checks] if each.number == step.number)
    now = next((each for each in same if list(map(each.mark_of, each.by_hand)) == marks), None)
    if not now:
        raise RefusedError(f"{step.name} has changed meanwhile; look again")
    return add_report(plan, now, text, passed=passed)


class ActionRequest(NamedTuple):
    """The place or thread that an editor's command applies to, and any text that comes with it."""

    line: int
    column: int = 0
    ref: str | None = None
    text: str = ""
    """The person's words: an answer, or what qualifies their choice."""
    asked: str | None = None
    """The name, from `asked_in`, of the question that the person saw."""
    shown: Fork | None = None
    """The fork as it was when its lens was pressed."""

    def is_typed_in(self, plan: Plan) -> bool:
        now = self.shown and self.thread_in(plan)
        return bool(self.shown and isinstance(now, Fork) and now.section.lines != self.shown.section.lines)

    def thread_in(self, plan: Plan) -> Thread | None:
        if self.asked:
            return find_asked(plan, self.asked)
        return find_thread(plan, self.ref) if self.ref else plan.thread_at(self.line, self.column)


def find_action(plan: Plan, request: ActionRequest, name: str, key: str) -> Action:
    """The action called `name`, or `RefusedError` with the reason. `key` is the plan's `Target.key`."""
    thread = request.thread_in(plan)
    if name == "accept-all":
        return Action("Accept all remaining recommendations", lambda: accept_all(plan, History(key, plan)))
    if thread and name == "go":
        return making_room(plan, thread)
    if thread and name == "say":
        return Action("Answer", partial(with_words, plan, thread, request.text))
    if action := named_actions(plan, request.line, thread).get(name):
        if thread and request.text.strip() and (action.option or name == "accept"):
            return Action("Answer", partial(with_words, plan, thread, _qualified(thread, action, request.text)))
        return action
    if thread and name == "accept" and thread.state == "answered":
        raise RefusedError(f"{thread.name} has an answer of yours, which the recommendation would overrule")
    if isinstance(thread, Fork) and name == "accept" and thread.state == "open" and find_strays(thread):
        raise RefusedError(f"{thread.name} has words of yours outside its Input; move them there, or delete them")
    if isinstance(thread, Fork) and name == "accept" and earlier_answer(thread):
        raise RefusedError(f"{thread.name} changed under your answer; choose an option, or let your answer stand")
    if thread:
        lacks = "" if thread.state == "settled" else f" and has nothing to {name}"
        raise RefusedError(f"{thread.name} is {thread.state}{lacks}")
    if name not in MOVES:
        raise RefusedError("the cursor is not in a fork")
    step = plan.work.step_at(request.line)
    raise RefusedError(f"{step.name} is {step.state.replace('_', ' ')}" if step else "the cursor is not in a step")


def require_read(plan: Plan, request: ActionRequest, name: str, unread: Collection[str]) -> None:
    """Refuses an action that would answer one of the `unread` questions, which are named by `as_asked`."""
    if not unread:
        return
    if name == "accept-all":
        changed = any(as_asked(plan.threads[index]) in unread for index in acceptable(plan))
        require(not changed, "a question has just changed; read it again")
    elif name.partition(" ")[0] in ("accept", "choose", "say", "resolve") and (thread := request.thread_in(plan)):
        is_read = (thread.kind == "comment" and not is_proposed(thread)) or as_asked(thread) not in unread
        require(is_read, "that question has just changed; read it again")


def _qualified(thread: Thread, choice: Action, words: str) -> str:
    """A choice with a condition is an answer in the person's own words, which no rule settles."""
    option = choice.option or (thread.advice.option if isinstance(thread, Fork) and thread.advice else None)
    if not option:
        return f"As recommended: {words.strip()}"
    name = option.label if thread.kind in ("fork", "tag") else option.text
    return words.strip() if words.strip().startswith(f"{name}:") else f"{name}: {words.strip()}"


def with_words(plan: Plan, thread: Thread, text: str) -> Plan:
    require(text.strip(), "the answer is empty")
    if isinstance(thread, Comment):
        return continue_comment(plan, thread, text)[0]
    if isinstance(thread, Question):
        return answer_question(plan, thread, text)
    assert isinstance(thread, Fork)
    return forks.answer(plan, thread, text)


def making_room(plan: Plan, thread: Thread) -> Action:
    after, cursor = make_room(plan, thread)
    return Action("Make room for the answer", lambda: after, cursor=lambda _: cursor, is_unfinished=True)


def reason_in_comments(plan: Plan) -> str:
    return SEE_COMMENTS if any(comment.state == "answered" for comment in plan.comments) else ""
