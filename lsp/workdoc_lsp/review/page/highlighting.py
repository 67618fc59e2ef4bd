"""Colours code, line by line. The sole user of Pygments, which loads only once there is code to colour."""

from functools import lru_cache
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pygments.lexer import Lexer

_LONGEST_TEXT = 100_000
_LONGEST_LINE = 2000
# By the start of a token's type. The first that fits is taken.
_CLASSES = {
    "Token.Comment.Preproc": "keyword",
    "Token.Comment": "comment",
    "Token.Keyword.Constant": "constant",
    "Token.Keyword": "keyword",
    "Token.Operator.Word": "keyword",
    "Token.Literal.String": "string",
    "Token.Literal.Number": "constant",
    "Token.Name.Builtin": "constant",
    "Token.Name.Constant": "constant",
    "Token.Name.Attribute": "constant",
    "Token.Name.Function": "name",
    "Token.Name.Class": "name",
    "Token.Name.Decorator": "name",
    "Token.Name.Exception": "name",
    "Token.Name.Tag": "tag",
    "Token.Generic.Inserted": "tag",
    "Token.Generic.Deleted": "deleted",
    "Token.Generic.Heading": "constant",
    "Token.Generic.Subheading": "name",
    "Token.Generic.Prompt": "comment",
}


def highlighted_lines(text: str, language_or_file_name: str) -> list[str]:
    """Escaped HTML for each line. It is plain if the language is unknown, or the text is huge."""
    lines = [""]
    for part, classes in coloured_parts(text, language_or_file_name):
        first, *rest = (
            f'<span class="{classes}">{escape(each)}</span>' if classes and each else escape(each)
            for each in part.split("\n")
        )
        lines[-1] += first
        lines += rest
    return lines


@lru_cache(maxsize=512)
def coloured_parts(text: str, language_or_file_name: str) -> list[tuple[str, str]]:
    """All of `text` in order, each part with its CSS class, if it has one."""
    is_huge = len(text) > _LONGEST_TEXT or max(map(len, text.split("\n"))) > _LONGEST_LINE
    lexer = None if is_huge else _lexer(language_or_file_name.rpartition("/")[2])
    # Lexers expect a last line end.
    tokens = lexer.get_tokens_unprocessed(f"{text}\n") if lexer else ()
    parts = [
        ("".join(token[2] for token in same), classes)
        for classes, same in groupby(tokens, lambda token: _class_of(token[1]))
    ]
    if "".join(part for part, _ in parts) != f"{text}\n":  # Some drop or rewrite text.
        return [(text, "")]
    return [*parts[:-1], (parts[-1][0][:-1], parts[-1][1])]


@lru_cache(maxsize=512)
def _class_of(token_type: object) -> str:
    return next((f"code-{name}" for start, name in _CLASSES.items() if str(token_type).startswith(start)), "")


@lru_cache(maxsize=512)
def _lexer(name: str) -> "Lexer | None":
    if not name:
        return None
    from pygments.lexers import find_lexer_class_by_name, find_lexer_class_for_filename
    from pygments.util import ClassNotFound

    try:
        return find_lexer_class_by_name(name)()
    except ClassNotFound:
        found = find_lexer_class_for_filename(name) or find_lexer_class_for_filename(f"code.{name}")
        return found() if found else None
