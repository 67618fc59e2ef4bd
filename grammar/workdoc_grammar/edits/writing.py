"""Low-level helpers for edits: insert text in the file's own style, and escape it so that it is not structure."""

import re

from workdoc_grammar.layout.comment_marks import COMMENT_LABEL
from workdoc_grammar.layout.headings import SLOT_LABEL
from workdoc_grammar.layout.row_reader import BOX, GATE
from workdoc_grammar.layout.rows import FRAME, Row
from workdoc_grammar.markdown.blocks import read_blocks
from workdoc_grammar.markdown.inline import outside_code
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import BOM, Span, TextEdit, bare, split_lines
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.seal import SEAL

_STRUCTURE = pattern(r" {0,3}(?=#{1,6}(?:\s|$)|```|~~~|[-=]+\s*$|(?:[-*_]\s*+){3,}+$|<(?i:pre|script|style|textarea))")
_CONTROL = pattern(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def as_text(text: str) -> str:
    """`text`, escaped so that it can be no heading, rule, slot or comment. Closed code fences stay as they are."""
    lines = split_lines(printable(text).strip())
    fences = [block for block in read_blocks(lines) if block.kind == "fence" and block.closed and not block.level]
    fenced = {line for block in fences for line in range(block.start, block.end)}
    return "\n".join(bare(line) if index in fenced else _escaped(bare(line)) for index, line in enumerate(lines))


def _escaped(line: str) -> str:
    if GATE.match(line) or SEAL.match(line):
        line = "&#8203;" + line.lstrip()
    elif SLOT_LABEL.match(line) or COMMENT_LABEL.match(line):
        line = "\\" + line.lstrip()
    elif structure := _STRUCTURE.match(line):
        line = f"{structure[0]}\\{line[structure.end() :]}"
    return outside_code(line, lambda text: text.replace("<!--", "<\\!--").replace("{>>", "{&gt;>"))


def as_line(text: str) -> str:
    """`text` on one line, to follow a bullet, a label or a heading's number."""
    joined_up = re.sub(r"[\r\n]\s*", " ", printable(text))
    return _escaped(outside_code(joined_up, lambda words: re.sub(r"\s+", " ", words)).strip())


def insert_lines(plan: Plan, line: int, text: str) -> Plan:
    """Inserts whole lines above `line`, but never between a block and its comments."""
    return put_lines(plan, below_comments(plan, line), text)


def below_comments(plan: Plan, line: int) -> int:
    """`line`, or if comments come next, the line after them."""
    for below in range(line, plan.line_count):
        if below >= line and plan.line(below).strip():
            comment = plan.comment_at(below)
            if not comment or comment.line < line:
                break
            line = comment.end
    return line


def put_lines(plan: Plan, line: int, text: str) -> Plan:
    if plan.comment_at(line - 1) and text.partition("\n")[0].strip() and not text.lstrip().startswith(">"):
        text = f"\n{text}"  # It would be taken for a part of the comment.
    lines = [piece + plan.newline for piece in text.split("\n")]
    above = plan.line(line - 1)
    if line and above == bare(above):
        return plan.spliced(line - 1, line, [above + plan.newline, *lines])
    return plan.spliced(line, line, lines)


def insert_paragraphs(plan: Plan, line: int, *paragraphs: str) -> Plan:
    """Inserts paragraphs above `line`, with one blank line on each side."""
    line = below_comments(plan, line)
    above = "\n" if plan.line(line - 1).strip() else ""
    below = "\n" if plan.line(line).strip() else ""
    return put_lines(plan, line, above + "\n\n".join(paragraphs) + below)


def replace_columns(plan: Plan, line: int, columns: tuple[int, int], text: str) -> Plan:
    old = plan.line(line)
    new = old[: columns[0]] + text.replace("\n", plan.newline) + old[columns[1] :]
    return plan.spliced(line, line + 1, split_lines(new))


def replace_span(plan: Plan, span: Span, text: str) -> Plan:
    return plan.edited(TextEdit(span, text.replace("\r\n", "\n").replace("\n", plan.newline)))


def cut_span(plan: Plan, span: Span) -> Plan:
    """Removes the span, and the white space that it would leave behind."""
    before = plan.line(span.line)[: span.column]
    after = bare(plan.line(span.end_line))[span.end_column :]
    if before.strip(BOM + " \t") or after.strip():
        if not before.strip():
            return replace_span(plan, span._replace(end_column=span.end_column + len(after) - len(after.lstrip())), "")
        start = len(before.rstrip()) if not after[:1].isalnum() else span.column
        return replace_span(plan, span._replace(column=start), "")
    end = span.end_line + 1
    if not plan.line(span.line - 1).strip() and end < plan.line_count and not plan.line(end).strip():
        end += 1
    return plan.spliced(span.line, end, [])


def append_sentence(plan: Plan, line: int, sentence: str) -> Plan:
    """Adds a sentence at the end of a line's text, which in a table or a frame is before the closing bar."""
    text = plan.shown_line(line).rstrip().removesuffix("|").rstrip(f" \t{FRAME}")
    ends_sentence = text.rstrip("*_\"'").endswith((".", "!", "?", "|"))
    end = len(text) - (text[-1:] in "\"'" and text.lstrip("- ")[:1] == text[-1:])
    return replace_columns(plan, line, (end, end), f"{'' if ends_sentence else '.'} {sentence}")


def set_box(plan: Plan, row: Row, mark: str) -> Plan:
    """Changes the row's box, or gives it one."""
    if row.box is not None:
        box = BOX.search(plan.shown_line(row.line)[row.column :])
        assert box
        return replace_columns(plan, row.line, (row.column + box.start("inside"), row.column + box.end("inside")), mark)
    return replace_columns(plan, row.line, (row.column, row.column), f"[{mark}] ")


def margin_of(plan: Plan, row: Row) -> str:
    """What stands before a line that is nested in the row: blanks, a frame or the marks of a quote."""
    lead = plan.line(row.line)[: row.column].lstrip(BOM)
    return "".join(sign if sign in f"\t>{FRAME}" else " " for sign in lead)


def bullet(plan: Plan) -> str:
    """The bullet that the file used last."""
    for part in reversed(plan.parts):
        for block in part.section.blocks:
            if block.kind == "item" and (mark := part.section.lines[block.start].lstrip()[:1]) in ("-", "*", "+"):
                return mark
    return "-"
