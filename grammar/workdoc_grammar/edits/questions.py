"""Answers a foreign question in its own tool's syntax."""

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
from workdoc_grammar.markdown.text import bare, shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.options import Option, option_named
from workdoc_grammar.threads.questions.markers import CLARIFIED
from workdoc_grammar.threads.questions.phrases import UNDECIDED
from workdoc_grammar.threads.questions.question import ANSWER_LABEL, Question, pointer_to
from workdoc_grammar.threads.questions.tags import TAG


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
    after = _write(plan, question, as_line(text))
    return _checked(plan, after, question, is_answered=True)


def add_answer_slot(plan: Plan, question: Question) -> Plan:
    """Makes the place where an answer goes, for the human to type in."""
    require(question.slot is None and not question.is_answered, "there is a place to answer")
    return _checked(plan, _write(plan, question, ""), question, is_answered=False)


def typed_clarification(plan: Plan, question: Question) -> str:
    """What stands after `A:` for a marker that is still in the text."""
    entry = CLARIFIED.search(plan.line(question.slot)) if question.marker and question.slot is not None else None
    return entry["answer"].strip() if entry else ""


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
    if row.kind == "item":
        mark = "-" if row.number else plan.line(row.line).lstrip()[0]
        return insert_lines(plan, question.end, f"{' ' * row.column}{mark} {ANSWER_LABEL} {text}")
    return insert_paragraphs(plan, question.end, f"{ANSWER_LABEL} {text}")


def _in_cell(text: str) -> str:
    return text.replace("|", "\\|")


def _append(plan: Plan, line: int, text: str) -> Plan:
    source = bare(plan.line(line))
    if (tag := TAG.search(source)) and source[tag.end() :].strip():
        return replace_columns(plan, line, (tag.end(), len(source)), f" {text}")  # over a placeholder
    return replace_columns(plan, line, (len(source), len(source)), text if source.endswith(" ") else f" {text}")


def _clarify(plan: Plan, question: Question, text: str) -> Plan:
    """Records the answer under Clarifications, and puts it in the marker's place."""
    assert question.marker
    line, column, end_line, end_column = question.marker
    after = plan
    if text:
        written = _in_cell(text) if question.row.kind == "table" else text
        after = plan.spliced(
            line, end_line + 1, [plan.line(line)[:column] + written + plan.line(end_line)[end_column:]]
        )
    if question.slot is not None:
        # A marker that ran over several lines is now on one.
        slot = question.slot - (end_line - line) if question.slot > line else question.slot
        is_typed = comparable(typed_clarification(plan, question)) == comparable(text)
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
    options = [option for option in question.options if not option.text.startswith("Other")]
    letter = chr(ord("A") + options.index(advice)) if advice in options and advice else None
    title = shorten(question.title.partition("? ")[0].rstrip("?") + ("?" if "?" in question.title else ""), 100)
    draft = Draft(title, "" if title == question.title else question.title, [option.text for option in options], letter)
    pointed = _write(plan, question, pointer_to(plan.next_number))
    return add_fork(_checked(plan, pointed, question, is_answered=True), draft)
