"""Normalises text for approval digests: a formatter does not alter the result, and any change of meaning does.

This is stricter than `wording`: spaces between words, the insides of code and the targets of links all count.
"""

import re
from collections.abc import Iterator

from workdoc_grammar.markdown.patterns import pattern

LINK_DEFINITION = pattern(
    r" {0,3}\[(?!answer\])([^\[\]^]{1,200})\]:\s*<?([^\s<>]+)>?(?:\s+[\"'(](.*)[\"')])?\s*$", re.I
)
_CODE = pattern(r"(?<![`\\])(`{1,9})(?!`)(.{1,4000}?)(?<!`)\1(?!`)", re.S)
_ESCAPE = pattern(r"\\([!-/:-@\[-`{-~\n])")
_ANGLED = pattern(r"<((?:[a-z][\w+.-]{1,30}:|[\w.+-]{1,99}@)[^\s<>]*)>|(?<=\]\()<([^<>\n]*)>")
_LINK_TITLE = pattern(r"(\]\([^()']{0,400}\s)'([^'\n]{0,400})'(?=\))")
_LINK_LABEL = pattern(r"(?<=\]\[)[^\[\]]{1,200}")
_PERCENT = pattern(r"(?:%[0-9A-F]{2})+")
_EMPHASIS = pattern(r" ?[*_] ?")
_TOKEN = pattern(r"\w+|[^\w\s;,'\"]")
_YAML_KEY = pattern(r"(\s*(?:- +)*)[\w\"'][^:]{0,200}:(?:\s|$)")
# Prettier lays these out anew, with other quotes, commas and semicolons.
_RESTYLED = frozenset(
    "js javascript jsx mjs cjs ts typescript tsx json jsonc json5 css scss less html vue graphql gql".split()  # noqa: SIM905
)


def prose_meaning(markdown: str) -> str:
    pieces, position = [], 0
    for span in _CODE.finditer(markdown):
        code = re.sub(r"[ \t]*\n[ \t]*", " ", span[2]).strip(" ")
        pieces += [_words(markdown[position : span.start()]), f"`{code}`"]
        position = span.end()
    return " ".join(filter(None, [*pieces, _words(markdown[position:])]))


def code_meaning(lines: list[str], language: str) -> str:
    """Normalises a fence's `lines`, from which its margin has been removed."""
    if language.casefold() in ("yaml", "yml"):
        return " ".join(_with_nesting(lines))
    if language.casefold() in _RESTYLED:
        return " ".join(_TOKEN.findall("\n".join(lines)))
    if language.casefold() in ("md", "markdown"):
        return prose_meaning(re.sub(r"(?m)^\s*(?:[-*+]|\d+[.)])\s|-{3,}", " ", "\n".join(lines)))
    # markdownlint replaces tabs, and takes the prompt from commands.
    return "\n".join(line.replace("\t", " ").rstrip().removeprefix("$ ") for line in lines).strip("\n")


def _with_nesting(lines: list[str]) -> Iterator[str]:
    """YAML's tokens, and the depth of each key. A formatter changes how far a level is indented, but not its depth."""
    margins: list[int] = []
    for line in lines:
        if key := _YAML_KEY.match(line):
            margins = [*(margin for margin in margins if margin < key.end(1)), key.end(1)]
            yield ">" * len(margins)
        yield from _TOKEN.findall(line)


def _words(text: str) -> str:
    text = _ESCAPE.sub(r"\1", text).replace("\ufeff", "")
    if "&" in text:
        import html  # Slow to load, and seldom needed.

        text = html.unescape(text)
    if "<" in text or "]" in text:
        text = _ANGLED.sub(lambda found: found[1] or found[2], text)
        text = _LINK_LABEL.sub(lambda label: label[0].casefold(), _LINK_TITLE.sub(r'\1"\2"', text))
    if "%" in text:
        text = _PERCENT.sub(lambda run: bytes.fromhex(run[0].replace("%", "")).decode(errors="backslashreplace"), text)
    # Formatters swap one sign of emphasis for the other, but a sign may also be part of a name or a pattern.
    return _EMPHASIS.sub("*", " ".join(text.replace("|", " | ").split()))
