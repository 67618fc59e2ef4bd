"""Answers and replies to another tool's question, in that tool's syntax."""

import re

from workdoc_grammar.edits.guard import same_forks
from workdoc_grammar.edits.new_forks import Draft, add_fork
from workdoc_grammar.edits.question_tables import answer_row, in_cell
from workdoc_grammar.edits.writing import (
    as_line,
    insert_lines,
    insert_paragraphs,
    margin_of,
    replace_columns,
    set_box,
)
from workdoc_grammar.errors import require
from workdoc_grammar.languages.words import ANY, WORD_START
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.inline import comparable, plain
from workdoc_grammar.markdown.normal import Loose
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import bare, shorten, today
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.options import Option, option_named
from workdoc_grammar.threads.questions.directives import choice_rows, split_label
from workdoc_grammar.threads.questions.phrases import BARE_PLACEHOLDER, UNDECIDED, without_prompt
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

_SLOT = Loose(rf"(?:→|->) ?A:|{WORD_START}{ANY.answer}[*_]* ?:[*_]*", re.I)
_TICK = pattern(r"\[[xX]\]\s*$")


def recommended_option(question: Question) -> Option | None:
    """The option that the recommendation names by its label, which reasons may follow."""
    advice = question.recommended
    names = [comparable(name) for name in (advice, split_label(advice)[0], advice.partition(". ")[0]) if name]
    return next((option for name in names for option in question.options if name in _names(option)), None)


def _names(option: Option) -> tuple[str, str]:
    return comparable(option.text), comparable(option.in_full)


def _checked(before: Plan, after: Plan, question: Question, *, is_answered: bool) -> Plan:
    """Returns `after`. Refuses if a fork, a step or another question changed."""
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
    after = _with_boxes(plan, question)
    row = next(row for row in _choices(after, question) if row.line == option.line)
    is_free = not row.is_ticked and (question.takes_many or not question.is_answered)
    require(is_free, f"{question.name} is answered already")
    return _checked(plan, set_box(after, row, "x"), question, is_answered=question.is_answered or decides(option.text))


def _choices(plan: Plan, question: Question) -> list[Row]:
    return choice_rows([row for row in plan.work.rows if question.line < row.line < question.end - 1])


def _with_boxes(plan: Plan, question: Question) -> Plan:
    """Gives every choice a checkbox, since plain bullets count as choices only while none has one."""
    for row in _choices(plan, question):
        plan = plan if row.box else set_box(plan, row, " ")
    return plan


def _add_ticked_choice(plan: Plan, question: Question, text: str) -> Plan:
    choices, after = _choices(plan, question), _with_boxes(plan, question)
    if not choices:
        return insert_lines(after, question.end - 1, f"\n- [x] {text}")
    return insert_lines(after, choices[-1].end, f"{plan.line(choices[-1].line)[: choices[-1].column]}[x] {text}")


def answer_question(plan: Plan, question: Question, text: str) -> Plan:
    """Writes the answer. One that asks something or is unsure settles nothing, and waits for a reply."""
    require(text.strip(), "the answer is empty")
    require(not UNDECIDED.match(text), "that answer leaves the question open")
    if question.kind == "directive":
        named = [option for option in question.options if comparable(text) in _names(option)]
        # Its choices have no letters in the file, so a letter is a place only where it is no label.
        if option := named[0] if named else option_named(question.options, text.strip(" .")):
            return choose_option(plan, question, option)
    require(not question.is_answered, f"{question.name} is answered already")
    blank = next((each for each in question.options if each.is_blank and each.label == text.strip(" .:").upper()), None)
    require(not blank, f"say what you mean by {text.strip()}, after that letter")
    after = _write(plan, question, as_line(text))
    return _checked(plan, after, question, is_answered=not is_unsure(text))


def reply_to_question(plan: Plan, question: Question, text: str) -> Plan:
    require(text.strip(), "the reply is empty")
    require(not question.is_answered, f"{question.name} is settled already")
    require(question.answer.text, f"{question.name} has no answer to reply to, and only the human can give one")
    return hand_back(plan, question, text)


def hand_back(plan: Plan, question: Question, text: str) -> Plan:
    """Adds a Reply below the answer, and a fresh place to answer in the tool's own syntax."""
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
        end = question.end if row.is_quoted or not said_below else max(question.end, said_below.end)
        tag = TAG.search(plan.line(question.end - 1))
        after = _paragraphs(plan, question, end, reply, f"{tag['tag'] if tag else '[Answer]'}: ")
    elif question.kind == "directive":
        slot = "- [x]" if question.takes_ticks else ANSWER_LABEL
        after = insert_lines(_with_boxes(plan, question), question.end - 1, f"\n{reply}\n\n{slot} ")
    elif row.kind == "table":
        end = plan.line(row.line).rindex(question.answer.text) + len(question.answer.text)
        after = replace_columns(plan, row.line, (end, end), f" {in_cell(reply)} {ANSWER_LABEL}")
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
        return _paragraphs(plan, question, question.end, *entries)
    mark = "-" if row.number else plan.line(row.line).lstrip("> \t")[0]
    return insert_lines(plan, question.end, "\n".join(f"{margin_of(plan, row)}{mark} {entry}" for entry in entries))


def _paragraphs(plan: Plan, question: Question, line: int, *entries: str) -> Plan:
    if not question.row.is_quoted:
        return insert_paragraphs(plan, line, *entries)
    margin = margin_of(plan, question.row)
    return insert_lines(plan, line, "\n".join(f"{margin.rstrip()}\n{margin}{entry}" for entry in entries))


def add_answer_slot(plan: Plan, question: Question) -> Plan:
    """Makes the place where an answer goes, for the human to type in."""
    require(question.slot is None and not question.is_answered, "there is a place to answer")
    return _checked(plan, _write(plan, question, ""), question, is_answered=False)


def begin_own_answer(plan: Plan, question: Question, option: Option) -> Plan:
    """Starts the answer for an option such as "Other", which the person goes on to describe."""
    begun = _write(plan, question, f"{option.label}: " if question.kind == "tag" else "")
    return _checked(plan, begun, question, is_answered=False)


def typed_clarification(plan: Plan, question: Question) -> str:
    """The text after `A:` for a marker that is still in the plan, if that text decides the question."""
    return question.answer.text if question.marker and decides(question.answer.text) else ""


def _write(plan: Plan, question: Question, text: str) -> Plan:
    if question.marker:
        return _clarify(plan, question, text)
    if question.cells:
        return answer_row(plan, question, text)
    is_ticked_slot = question.slot is not None and _TICK.search(plan.line(question.slot))
    if question.takes_ticks and not is_ticked_slot and not is_unsure(text):
        return _add_ticked_choice(plan, question, text)
    if question.slot is not None:
        return _append(plan, question.slot, text)
    if question.kind == "directive":
        return insert_lines(plan, question.end - 1, f"\n{ANSWER_LABEL} {text}")
    return _below(plan, question, f"{ANSWER_LABEL} {text}")


def _append(plan: Plan, line: int, text: str) -> Plan:
    """Fills the slot on `line`. A bare placeholder is dropped, and other words are kept after the answer."""
    source = plan.shown_line(line).rstrip()
    label = TAG.search(source) or _SLOT.search(source)
    start = label.end() if label else len(source)
    was = without_prompt(source[start:].strip())
    is_begun = len(comparable(was)) == 1 and comparable(text).startswith(comparable(was))
    kept = "" if not was or is_begun or BARE_PLACEHOLDER.match(was) else f"{WAS}{was})"
    end = len(source) if plan.line(line)[len(source) :].strip() else len(bare(plan.line(line)))
    return replace_columns(plan, line, (start, end), f" {text}{kept}")


def _clarify(plan: Plan, question: Question, text: str) -> Plan:
    """Records the answer under Clarifications, and puts it in the marker's place."""
    assert question.marker
    line, column, end_line, end_column = question.marker
    after = plan
    is_final = bool(text) and not is_unsure(text)
    if is_final:
        written = in_cell(text) if question.row.kind == "table" else text
        after = plan.spliced(
            line, end_line + 1, [plan.line(line)[:column] + written + plan.line(end_line)[end_column:]]
        )
    if question.slot is not None:
        # A marker that ran over several lines is now on one.
        slot = question.slot - (end_line - line) if is_final and question.slot > line else question.slot
        is_typed = comparable(question.answer.text) == comparable(text)
        return after if is_typed else _append(after, slot, text)
    title = _told_apart(plan, question) if is_final else question.title
    return _file_under_today(after, f"- Q: {as_line(title)} → A: {text}")


def _told_apart(plan: Plan, question: Question) -> str:
    """The title for its entry, which must not pass for the answer to another marker in the same words."""
    words = comparable(question.title)
    if sum(bool(each.marker) and comparable(each.title) == words for each in plan.work.questions) < 2:
        return question.title
    lead = plain(question.row.text.partition("NEEDS CLARIFICATION")[0]).strip(" [:")
    return f"{question.title} ({shorten(lead, 60) or f'line {question.line + 1}'})"


def _file_under_today(plan: Plan, entry: str) -> Plan:
    rows, session = plan.work.rows, f"Session {today()}"
    headings = [row for row in rows if row.kind == "heading"]
    own = next((row for row in headings if comparable(row.text) == "clarifications"), None)
    if not own:
        second = next((row.line for row in headings[1:] if row.level <= 2), plan.line_count)
        return insert_paragraphs(plan, second, "## Clarifications", f"### {session}", entry)
    end = next((row.line for row in headings if row.line > own.line and row.level <= own.level), plan.line_count)
    inside = [row for row in rows if own.line <= row.line < end and row.kind != "rule"]
    last = inside[-1]
    if not any(row.kind == "heading" and session in row.text for row in inside):
        return insert_paragraphs(plan, last.end, f"{'#' * min(own.level + 1, 6)} {session}", entry)
    return (insert_lines if last.kind == "item" else insert_paragraphs)(plan, last.end, entry)


def promote(plan: Plan, question: Question) -> Plan:
    """Opens a full fork for the question, and points the question at it."""
    require(not question.is_answered, f"{question.name} is answered already")
    advice = recommended_option(question)
    options = [option for option in question.options if not option.is_blank]
    letter = chr(ord("A") + options.index(advice)) if advice in options and advice else None
    title = shorten(question.title.partition("? ")[0].rstrip("?") + ("?" if "?" in question.title else ""), 100)
    draft = Draft(
        title, "" if title == question.title else question.title, [option.in_full for option in options], letter
    )
    pointed = _write(plan, question, pointer_to(plan.next_number))
    return add_fork(_checked(plan, pointed, question, is_answered=True), draft)
