"""Finds file and folder names in prose."""

from typing import NamedTuple

from workdoc_grammar.markdown.patterns import pattern

_PATH = pattern(
    r"`(?P<quoted>(?:[^`\s()=,;:'\"<>|$]|(?<=/)\([\w-]+\)(?=/)){1,300}?)(?::(?P<quoted_line>\d+)(?:[-:]\d+)?)?`"
    r"|(?<![\w/:.@~`\\-])(?<!\]\()(?P<bare>(?:[\w.@*-]{1,100}+/){1,30}+[\w.@*-]{0,100}+|[\w-]{2,100}+(?:\.[a-z]\w{0,7}+){1,3}+(?![\w(]))"
    r"(?::(?P<bare_line>\d+))?"
)
_HAS_EXTENSION = pattern(r"\.[A-Za-z]\w{0,9}$")
_PRODUCT = pattern(r"(?:Node|Next|Nuxt|Vue|React|Express|Three|Chart|D3)\.js")
_WELL_KNOWN = pattern(r"(?:.*/)?(?:[A-Z][a-z]+file|LICENSE|README|CODEOWNERS)")


class NamedPath(NamedTuple):
    """A path that a text names, and its columns there."""

    name: str
    column: int
    end_column: int
    line: int | None
    """From `file.py:12`."""


def paths_in(text: str) -> list[NamedPath]:
    """Whatever looks like a file or folder. `and/or` does not."""
    if "/" not in text and "." not in text and "`" not in text:
        return []
    found = []
    for match in _PATH.finditer(text):
        group = "quoted" if match["quoted"] else "bare"
        name = match[group] if match["quoted"] else match[group].rstrip(".*")
        if group == "bare" and _PRODUCT.fullmatch(name):
            continue
        is_folder = name.endswith("/") or (group == "quoted" and "/" in name)
        if (is_folder or _HAS_EXTENSION.search(name) or _WELL_KNOWN.fullmatch(name)) and not name.startswith("/"):
            line = match[f"{group}_line"]
            start = match.start(group)
            found.append(NamedPath(name.removeprefix("./"), start, start + len(name), int(line[:9]) if line else None))
    return found


def folders_above(name: str) -> list[str]:
    """`a/` and `a/b/` for `a/b/c.py`. A folder's own name is among them."""
    return [name[: end + 1] for end, letter in enumerate(name) if letter == "/"]


def unescaped(text: str) -> str:
    """Without the backslashes that a formatter puts into a name such as `my_file.py` outside a code span."""
    return text.replace("\\_", "_").replace("\\*", "*")
