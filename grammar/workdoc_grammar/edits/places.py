"""Prepares the place for typing an answer, so that it parses and renders as one."""

from workdoc_grammar.edits import comments, forks, questions
from workdoc_grammar.edits.guard import changed_fork
from workdoc_grammar.edits.writing import put_lines, replace_columns
from workdoc_grammar.markdown.text import bare
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.comments import Comment
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.options import Option
from workdoc_grammar.threads.questions.question import Question
from workdoc_grammar.threads.thread import Cursor, Thread


def make_room(plan: Plan, thread: Thread) -> tuple[Plan, Cursor]:
    """Returns the plan and the cursor at which to type. The plan is unchanged if it has such a place already."""
    if thread.state != "open":
        return plan, thread.cursor(plan)
    if isinstance(thread, Comment):
        after, comment = comments.continue_comment(plan, thread)
        return after, comment.cursor(after)
    if isinstance(thread, Question):
        return _in_question(plan, thread)
    assert isinstance(thread, Fork)
    return _in_fork(plan, thread)


def begin_describing(plan: Plan, thread: Thread, option: Option) -> tuple[Plan, Cursor]:
    if isinstance(thread, Question):
        after = questions.begin_own_answer(plan, thread, option)
        return after, _same_question(plan, after, thread).cursor(after)
    assert isinstance(thread, Fork)
    after = forks.answer(plan, thread, f"{option.label}:")
    return _after_a_space(after, changed_fork(plan, after, thread).cursor(after))


def _in_question(plan: Plan, question: Question) -> tuple[Plan, Cursor]:
    after = plan if question.cursor(plan).is_in_slot else questions.add_answer_slot(plan, question)
    return _after_a_space(after, _same_question(plan, after, question).cursor(after))


def _same_question(before: Plan, after: Plan, question: Question) -> Question:
    return after.work.questions[before.work.questions.index(question)]


def _after_a_space(plan: Plan, cursor: Cursor) -> tuple[Plan, Cursor]:
    if plan.line(cursor.line)[cursor.column - 1] == " ":
        return plan, cursor
    return replace_columns(plan, cursor.line, (cursor.column,) * 2, " "), cursor._replace(column=cursor.column + 1)


def _in_fork(plan: Plan, asked: Fork) -> tuple[Plan, Cursor]:
    after = plan if asked.live_input else forks.add_input(plan, asked)
    fork = changed_fork(plan, after, asked)
    line, column, _ = cursor = fork.cursor(after)
    if column and fork.live_input and not fork.live_input.level:
        return _after_a_space(after, cursor)
    if column:  # The heading has no line below it.
        after, line = put_lines(after, line + 1, ""), line + 1
    if changed_fork(plan, after, asked).is_below_comment(after, line):
        after, line = put_lines(after, line, ""), line + 1
    if bare(after.line(line + 1)).strip():  # Words directly above `---` would be a heading.
        after = put_lines(after, line + 1, "")
    return after, Cursor(line, 0)
