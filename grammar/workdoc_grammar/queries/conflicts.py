"""Finds git's merge conflict markers in a plan."""

from workdoc_grammar.layout.passages import Passage
from workdoc_grammar.layout.sections import Section
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.plan import Plan

# `=======` alone may underline a heading. A formatter spaces the last marker out, or escapes the first.
_MARKER = pattern(r"\ufeff?(?:(?:\\?<){7,}|(?:\\?>){7,}|(?:> ){6,}>|(?:\\?\|){7,}(?= [^|\s]))(?:\s|$)")


def conflict_lines(plan: Plan) -> list[int]:
    """The lines with a marker, also in code fences, which git ignores. An example of one must be indented."""
    return [
        start + line
        for part, start in zip(plan.parts, plan.starts, strict=False)
        for line in part.rows.read(_markers, part.section)
    ]


def _markers(rows: Passage, section: Section) -> list[int]:
    return [line for line, text in enumerate(section.lines) if _MARKER.match(text)]
