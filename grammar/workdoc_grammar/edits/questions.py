"""Answers a foreign question in its own tool's syntax."""

import re

from workdoc_grammar.edits.guard import same_forks
from workdoc_grammar.edits.new_forks import Draft, add_fork
from workdoc_grammar.edits.writing import (
    append_sentence,
    as_line,
    insert_lines,
    insert_paragraphs,
    replace_columns,
    set_box,
)
from workdoc_grammar.errors import require
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import bare, shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.options import Option, option_named
from workdoc_grammar.threads.questions.phrases import BARE_PLACEHOLDER, UNDECIDED
from workdoc_grammar.threads.questions.question import (
    ANSWER_LABEL,
    REPLY_LEAD,
    WAS,
    Question,
    decides,
    is_unsure,
    pointer_to,
)
from workdoc_grammar.threads.questions.tags import TAG

_SLOT = pattern(r"(?:→|->) ?A:|\banswer[*_]*:[*_]*", re.I)


def recommended_option(question: Question) -> Option | None:
    advice = comparable(question.recommended)
    return next((option for option in question.options if advice and comparable(option.text).startswith(advice)), None)


def _checked(before: Plan, after: Plan, question: Question, *, is_answered: bool) -> Plan:
    """No fork, step or other question may change."""
    old, new = before.work.questions, same_forks(before, after).work.questions
    wanted = [(q.title[:30], is_answered if q is question else q.is_answered) for q in old]
    require(sorted(state for _, state in wanted) == sorted(q.is_answered for q in new))
    require(
        {entry for entry, q in zip(wanted, old, strict=True) if q is not question}
        <= {(q.title[:30], q.is_answered) for q in new}
    )
    require([step.state for step in before.work.steps] == [step.state for step in after.work.steps])
    return after


def choose_option(plan: Plan, question: Question, option: Option) -> Plan:
    if question.kind == "tag":
        return answer_question(plan, question, option.label)
    row = next(row for row in plan.work.rows if row.line == option.line)
    require(
        row.box == " " and (question.takes_many or not question.is_answered), f"{question.name} is answered already"
    )
    return _checked(plan, set_box(plan, row, "x"), question, is_answered=True)


def answer_question(plan: Plan, question: Question, text: str) -> Plan:
    """An answer that asks something, or is unsure, settles nothing. It waits for a reply."""
    require(text.strip(), "the answer is empty")
    require(not UNDECIDED.match(text), "that answer leaves the question open")
    if question.kind == "directive":
        named = [
            option_named(question.options, text.strip(" .")),
            *(o for o in question.options if comparable(o.text) == comparable(text)),
        ]
        if option := next(filter(None, named), None):
            return choose_option(plan, question, option)
    require(not question.is_answered, f"{question.name} is answered already")
    blank = next((each for each in question.options if each.is_blank and each.label == text.strip(" .:").upper()), None)
    require(not blank, f"say what you mean by {text.strip()}, after that letter")
    after = _write(plan, question, as_line(text))
    return _checked(plan, after, question, is_answered=not is_unsure(text))


def reply_to_question(plan: Plan, question: Question, text: str) -> Plan:
    """Adds the agent's Reply below the answer, and a fresh place to answer in the tool's own syntax."""
    require(text.strip(), "the reply is empty")
    require(not question.is_answered, f"{question.name} is settled already")
    require(question.answer.text, f"{question.name} has no answer to reply to, and only the human can give one")
    words = as_line(text).replace(ANSWER_LABEL, "Answer:").replace("NEEDS CLARIFICATION", "needs clarification")
    reply, row = f"{REPLY_LEAD} {words}", question.row
    if question.kind == "marker":
        assert question.slot is not None
        entry = plan.piece_at(question.slot)
        assert entry
        lead = plan.line(entry.start)[: len(entry.indent)]
        after = insert_lines(plan, entry.end, f"{entry.indent}- {reply}\n{lead}Q: {as_line(question.title)} → A: ")
    elif question.kind == "tag":
        said_below = (
            plan.piece_at(question.end + 1) if question.answer.text not in plan.line(question.end - 1) else None
        )
        after = insert_paragraphs(plan, max(question.end, said_below.end if said_below else 0), reply, "[Answer]: ")
    elif question.kind == "directive":
        after = insert_lines(plan, question.end - 1, f"\n{reply}\n\n{ANSWER_LABEL} ")
    elif row.kind == "table":
        end = plan.line(row.line).rindex(question.answer.text) + len(question.answer.text)
        after = replace_columns(plan, row.line, (end, end), f" {_in_cell(reply)} {ANSWER_LABEL}")
    else:
        after = _below(plan, question, reply, f"{ANSWER_LABEL} ")
    after = _checked(plan, after, question, is_answered=False)
    waiting = [
        sum(each.state == "open" and not each.answer.text for each in text.work.questions) for text in (plan, after)
    ]
    require(waiting[1] == waiting[0] + 1)
    return after


def _below(plan: Plan, question: Question, *entries: str) -> Plan:
    row = question.row
    if row.kind != "item":
        return insert_paragraphs(plan, question.end, *entries)
    mark = "-" if row.number else plan.line(row.line).lstrip()[0]
    return insert_lines(plan, question.end, "\n".join(f"{' ' * row.column}{mark} {entry}" for entry in entries))


def add_answer_slot(plan: Plan, question: Question) -> Plan:
    """Makes the place where an answer goes, for the human to type in."""
    require(question.slot is None and not question.is_answered, "there is a place to answer")
    return _checked(plan, _write(plan, question, ""), question, is_answered=False)


def begin_own_answer(plan: Plan, question: Question, option: Option) -> Plan:
    """For an option such as "Other", which the person goes on to describe."""
    begun = _write(plan, question, f"{option.label}: " if question.kind == "tag" else "")
    return _checked(plan, begun, question, is_answered=False)


def typed_clarification(plan: Plan, question: Question) -> str:
    """What stands after `A:` for a marker that is still in the text, if it decides the matter."""
    return question.answer.text if question.marker and decides(question.answer.text) else ""


def _write(plan: Plan, question: Question, text: str) -> Plan:
    row = question.row
    if question.marker:
        return _clarify(plan, question, text)
    if question.slot is not None:
        return _append(plan, question.slot, text)
    if row.kind == "table" and (cursor := question.cursor(plan)).is_in_slot:
        require(text, "there is a place to answer")
        return replace_columns(plan, row.line, (cursor.column, cursor.column), f" {_in_cell(text)}")
    if row.kind == "table":
        return append_sentence(plan, row.line, f"{ANSWER_LABEL} {_in_cell(text)}")
    if question.kind == "directive":
        return insert_lines(plan, question.end - 1, f"\n{ANSWER_LABEL} {text}")
    return _below(plan, question, f"{ANSWER_LABEL} {text}")


def _in_cell(text: str) -> str:
    return text.replace("|", "\\|")


def _append(plan: Plan, line: int, text: str) -> Plan:
    """Fills the slot on `line`. A bare placeholder gives way, and any other words there stay, after the answer."""
    source = plan.shown_line(line).rstrip()
    label = TAG.search(source) or _SLOT.search(source)
    start = label.end() if label else len(source)
    was = source[start:].strip()
    is_begun = len(comparable(was)) == 1 and comparable(text).startswith(comparable(was))
    kept = "" if not was or is_begun or BARE_PLACEHOLDER.fullmatch(was) else f"{WAS}{was})"
    end = len(source) if plan.line(line)[len(source) :].strip() else len(bare(plan.line(line)))
    return replace_columns(plan, line, (start, end), f" {text}{kept}")


def _clarify(plan: Plan, question: Question, text: str) -> Plan:
    """Records the answer under Clarifications, and puts it in the marker's place."""
    assert question.marker
    line, column, end_line, end_column = question.marker
    after = plan
    is_final = bool(text) and not is_unsure(text)
    if is_final:
        written = _in_cell(text) if question.row.kind == "table" else text
        after = plan.spliced(
            line, end_line + 1, [plan.line(line)[:column] + written + plan.line(end_line)[end_column:]]
        )
    if question.slot is not None:
        # A marker that ran over several lines is now on one.
        slot = question.slot - (end_line - line) if is_final and question.slot > line else question.slot
        is_typed = comparable(question.answer.text) == comparable(text)
        return after if is_typed else _append(after, slot, text)
    entry, rows = f"- Q: {as_line(question.title)} → A: {text}", after.work.rows
    headings = [row for row in rows if row.kind == "heading"]
    own = next((row for row in headings if comparable(row.text) == "clarifications"), None)
    if not own:
        second = next((row.line for row in headings[1:] if row.level <= 2), after.line_count)
        return insert_paragraphs(after, second, "## Clarifications", entry)
    end = next((row.line for row in headings if row.line > own.line and row.level <= own.level), after.line_count)
    last = [row for row in rows if own.line <= row.line < end and row.kind != "rule"][-1]
    return (insert_lines if last.kind == "item" else insert_paragraphs)(after, last.end, entry)


def promote(plan: Plan, question: Question) -> Plan:
    """Opens a full fork for the question, and points the question at it."""
    require(not question.is_answered, f"{question.name} is answered already")
    advice = recommended_option(question)
    options = [option for option in question.options if not option.is_blank]
    letter = chr(ord("A") + options.index(advice)) if advice in options and advice else None
    title = shorten(question.title.partition("? ")[0].rstrip("?") + ("?" if "?" in question.title else ""), 100)
    draft = Draft(title, "" if title == question.title else question.title, [option.text for option in options], letter)
    pointed = _write(plan, question, pointer_to(plan.next_number))
    return add_fork(_checked(plan, pointed, question, is_answered=True), draft)
