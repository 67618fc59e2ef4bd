"""Holds the text of a document beyond the size limit, unparsed, and follows edits until it is small again."""

from dataclasses import dataclass
from functools import cached_property

from workdoc_grammar.markdown.text import TextEdit, split_lines


def size_of(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="surrogatepass"))


@dataclass
class Oversized:
    text: str

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    @property
    def line_count(self) -> int:
        return len(self.lines)

    def line(self, line: int) -> str:
        return self.lines[line] if 0 <= line < self.line_count else ""

    def text_after(self, edit: TextEdit) -> str:
        line, column, end_line, end_column = edit.span
        middle = self.line(line)[:column] + edit.text + self.line(end_line)[end_column:]
        return "".join([*self.lines[:line], middle, *self.lines[end_line + 1 :]])
