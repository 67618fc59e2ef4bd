"""What folds: forks, and headings with all that is under them."""

from workdoc_grammar.markdown.text import content_end
from workdoc_grammar.plan import Plan


def folds(plan: Plan) -> list[tuple[int, int]]:
    """The first and last line of each."""
    ends: dict[int, int] = {}
    enclosing: list[tuple[int, int]] = []  # level and first line
    for (section, size, fork, *_), start in zip(plan.parts, plan.starts, strict=False):
        if not section.headings:
            continue
        level, last = section.headings[0].level, start + content_end(section.lines, 1, size) - 1
        enclosing = [entry for entry in enclosing if entry[0] < level]
        for _, outer in enclosing:
            ends[outer] = last
        # The notes below a fork stay in sight when it is folded.
        ends[start] = start + fork.rule if fork and fork.rule else last
        if not fork:
            enclosing.append((level, start))
    return [(first, last) for first, last in ends.items() if last > first]
