"""The actions on a fork, a question or a comment, by the name that an editor's command uses."""

from collections.abc import Callable
from functools import partial, singledispatch

from workdoc_grammar.edits import comments, forks, places, questions, settling
from workdoc_grammar.edits.amendments import decline
from workdoc_grammar.edits.asking_again import earlier_answer
from workdoc_grammar.edits.guard import changed_fork
from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.comments import Comment, is_proposed
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.forks.strays import find_strays
from workdoc_grammar.threads.options import Option
from workdoc_grammar.threads.questions.question import Question
from workdoc_grammar.threads.thread import Cursor, Thread
from workdoc_lsp.lint.action import Action, in_last_fork

_BRIEF_OPTION = 24
# For all of a thread's options, so that its row of buttons fits a narrow window.
_BRIEF_OPTIONS = 44
_LEAST_LEGIBLE = 10


@singledispatch
def thread_actions(thread: Thread, plan: Plan) -> dict[str, Action]:
    raise NotImplementedError(thread.kind)


@thread_actions.register
def _fork_actions(fork: Fork, plan: Plan) -> dict[str, Action]:
    actions = {}
    if fork.outdated:
        actions["stands"] = Action("The decision stands", partial(forks.let_stand, plan, fork))
    if said := earlier_answer(fork):
        actions["stands"] = Action("My answer stands", partial(_say_again, plan, fork, said))
    if fork.state != "settled":
        has_other_answer = fork.answer.kind == "free" or fork.answer.option not in (
            None,
            fork.advice and fork.advice.option,
        )
        if fork.advice and not find_strays(fork) and not has_other_answer and not said:
            accept, option = partial(settling.accept, plan, fork), fork.advice.option
            which, brief = (f" ({_summary(option)})", f"Accept {option.label}") if option else ("", "Accept")
            actions["accept"] = Action(f"Accept recommendation{which}", accept, brief=brief)
        actions |= _choices(plan, fork, partial(settling.choose, plan, fork))
    if fork.state != "settled" or not fork.resolution:
        undecided = fork.answer.kind == "empty" and not fork.resolution
        title = "Mark resolved (close without a decision)" if undecided else "Mark resolved"
        brief = "Close undecided" if undecided else title
        actions["resolve"] = Action(title, partial(settling.mark_resolved, plan, fork), brief=brief)
    if fork.state == "settled":
        index, reopen = plan.index_at(plan.line_of(fork)), partial(forks.reopen, plan, fork)
        actions["reopen"] = Action(f"Reopen {fork.name}", reopen, cursor=partial(_in_part, index))
    return actions


@thread_actions.register
def _question_actions(question: Question, plan: Plan) -> dict[str, Action]:
    actions = {}
    if question.recommended and question.state == "open":
        option = questions.recommended_option(question)
        accept = partial(questions.answer_question, plan, question, option.text if option else question.recommended)
        actions["accept"] = Action("Accept recommendation", accept)
    if question.takes_many or not question.is_answered:
        actions |= _choices(plan, question, partial(questions.choose_option, plan, question))
    if question.is_answered:
        return actions
    if typed := questions.typed_clarification(plan, question):
        write = partial(questions.answer_question, plan, question, typed)
        return {"resolve": Action("Put the answer in the marker's place", write)}
    if question.slot is None and not question.options:
        actions["answer"] = _for_typing("Add a place for the answer", partial(places.make_room, plan, question))
    promote = partial(questions.promote, plan, question)
    return actions | {"promote": Action("Promote to a fork", promote, cursor=in_last_fork)}


@thread_actions.register
def _comment_actions(comment: Comment, plan: Plan) -> dict[str, Action]:
    if not comment.said:
        return {"resolve": Action("Remove this empty comment", partial(comments.remove_empty, plan, comment))}
    actions = {}
    if comment.state != "answered":
        actions["reply"] = Action(
            "Reply",
            lambda: comments.continue_comment(plan, comment)[0],
            cursor=lambda after: after.comments[plan.comments.index(comment)].cursor(after),
            is_unfinished=True,
        )
    if is_proposed(comment):
        actions["resolve"] = Action("Decline the amendment", partial(decline, plan, comment), brief="Decline")
    elif comment.state != "settled":
        actions["resolve"] = Action("Close this thread", partial(comments.close_comment, plan, comment))
    return actions


def _choices(plan: Plan, thread: Thread, choose: Callable[[Option], Plan]) -> dict[str, Action]:
    actions, width = {}, min(_BRIEF_OPTION, _BRIEF_OPTIONS // max(len(thread.options), 1))
    for option in thread.options:
        title = f"Choose {_summary(option)}"
        if option.is_blank:
            action = _for_typing(title, partial(places.begin_describing, plan, thread, option))
        else:
            action = Action(title, partial(choose, option))
        brief = _summary(option, width) if width >= _LEAST_LEGIBLE else option.label
        actions[f"choose {option.letter}"] = action._replace(option=option, brief=brief)
    return actions


def _say_again(plan: Plan, fork: Fork, words: str) -> Plan:
    after = forks.answer(plan, fork, words)
    answered = changed_fork(plan, after, fork)
    return settling.resolve_from_answer(after, answered) if answered.answer.kind == "plain" else after


def _for_typing(title: str, prepare: Callable[[], tuple[Plan, Cursor]]) -> Action:
    return Action(title, lambda: prepare()[0], cursor=lambda _: prepare()[1], is_unfinished=True)


def _in_part(index: int, plan: Plan) -> Cursor:
    fork = plan.parts[index].fork
    assert fork
    return fork.cursor(plan)


def _summary(option: Option, width: int = 50) -> str:
    return f"{option.label}: {shorten(plain(option.text), width)}"
