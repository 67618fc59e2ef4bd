"""Finds and renders a plan's link definitions and footnotes."""

from html import escape

from workdoc_grammar.layout.pieces import pieces_of
from workdoc_grammar.layout.sections import Section
from workdoc_grammar.markdown.inline import Definitions
from workdoc_grammar.markdown.meaning import LINK_DEFINITION
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.plan import Plan
from workdoc_lsp.review.page.markup import element, inline

_FOOTNOTE = pattern(r"(?s) {0,3}\[(\^[^\s\[\]]{1,100})\]:(.*)")
_NEXT_ENTRY = pattern(r"\n(?= {0,3}\[[^\[\]\n]{1,200}\]:)")
_TARGET_SIGN = pattern(r"[/.#:]")


@remembered
def definitions_in(plan: Plan) -> Definitions:
    """The first definition of a label counts."""
    return frozenset(dict(reversed([each for part in plan.parts for each in _defined_in(part.section)])).items())


@remembered
def _defined_in(section: Section) -> list[tuple[str, str]]:
    texts = (section.own_text(each.start, each.end) for each in pieces_of(section) if each.kind == "paragraph")
    return [(label.casefold(), target) for text in texts for label, target, _ in _entries(text) if label]


def _entries(paragraph: str) -> list[tuple[str, str, str]]:
    """Its parts, each with a label, a target and words to show. A part that defines nothing has only words."""
    entries = []
    for text in _NEXT_ENTRY.split(paragraph) if "]:" in paragraph else ():
        if note := _FOOTNOTE.match(text):
            entries.append((note[1], f"#{note[1].casefold()}", note[2]))
        elif (link := LINK_DEFINITION.match(text)) and _TARGET_SIGN.search(link[2]):
            entries.append((link[1], link[2], f"[](<{link[2]}>) {link[3] or ''}"))
        else:
            entries.append(("", "", text))
    return entries


def definitions_shown(paragraph: str, was: str | None, definitions: Definitions) -> str:
    """Empty unless the paragraph starts with one. They stay in sight, since the agent reads them too."""
    entries = _entries(paragraph)
    if not entries or not entries[0][0]:
        return ""
    earlier = {label: words for label, _, words in _entries(was or "")}
    shown = [
        element(
            "p",
            element("span", escape(f"[{label.removeprefix('^')}] " if label else ""), "label")
            + inline(words, was and earlier.pop(label, ""), definitions),
            data_note=target[1:] if label.startswith("^") else None,
        )
        for label, target, words in entries
    ]
    return "".join([*shown, *(element("p", inline("", words, definitions)) for words in earlier.values())])
