"""Writes the answer to a question that is a table row."""

import re

from workdoc_grammar.edits.writing import replace_columns
from workdoc_grammar.languages.words import LANGUAGES
from workdoc_grammar.layout.rows import cell_columns
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.markdown.text import bare
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.questions.phrases import BARE_PLACEHOLDER
from workdoc_grammar.threads.questions.question import ANSWER_LABEL, WAS, Question, decides


def in_cell(text: str) -> str:
    return text.replace("|", "\\|")


def answer_row(plan: Plan, question: Question, text: str) -> Plan:
    """Without an answer column, the answer follows the question. An empty `text` only makes a place to type."""
    cells, cursor = question.cells, question.cursor(plan)
    assert cells
    was = _text(plan, question, cells.slot)
    if plan.line(question.line)[: cursor.column].endswith(ANSWER_LABEL):
        after = replace_columns(plan, question.line, (cursor.column, cursor.column), f" {in_cell(text)}")
    elif not text and cells.answer is not None and BARE_PLACEHOLDER.match(was):
        after = _fill(plan, question, cells.slot, "" if cells.status is None else f"{ANSWER_LABEL} ")
    elif cells.answer is None or not text:
        asked, _, earlier = was.partition(ANSWER_LABEL) if text else (was, "", "")
        after = _fill(plan, question, cells.slot, f"{asked.rstrip()} {ANSWER_LABEL} {_over(earlier, in_cell(text))}")
    else:
        after = _fill(plan, question, cells.slot, _over(was, in_cell(text)))
    if cells.status is None or not decides(text):
        return after
    status = _text(after, question, cells.status)
    return _fill(after, question, cells.status, _over(status, _resolved_in_language_of(status)))


def _over(was: str, text: str) -> str:
    """`text` in place of `was`. A bare placeholder is dropped, and other words are kept as "(was: …)"."""
    return text if BARE_PLACEHOLDER.match(was) else f"{text}{WAS}{was.strip()})"


def _resolved_in_language_of(status: str) -> str:
    for words in LANGUAGES:
        if re.search(f"{words.undecided}|{words.partly}|{words.marks_resolved.casefold()}", comparable(status)):
            return words.marks_resolved
    return LANGUAGES[0].marks_resolved


def _text(plan: Plan, question: Question, cell: int) -> str:
    source = bare(plan.line(question.line))
    return source[slice(*cell_columns(source, question.row, cell))].strip()


def _fill(plan: Plan, question: Question, cell: int, text: str) -> Plan:
    columns = cell_columns(bare(plan.line(question.line)), question.row, cell)
    return replace_columns(
        plan, question.line, columns, f" {text} " if columns[0] > question.row.column else f"{text} "
    )
