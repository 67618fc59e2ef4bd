"""Folding ranges: forks, and headings with all that is under them."""

from workdoc_grammar.plan import Plan


def folds(plan: Plan) -> list[tuple[int, int]]:
    """The first and last line of each range."""
    ends: dict[int, int] = {}
    enclosing: list[tuple[int, int]] = []  # level and first line
    last = 0
    for (section, _, fork, _, _), start in zip(plan.parts, plan.starts, strict=False):
        if not section.headings:
            continue
        level = section.headings[0].level
        while enclosing and enclosing[-1][0] >= level:
            ends[enclosing.pop()[1]] = last
        last = start + section.last_written
        # The notes below a fork stay in sight when it is folded.
        ends[start] = start + fork.rule if fork and fork.rule else last
        if not fork:
            enclosing.append((level, start))
    ends.update((start, last) for _, start in enclosing)
    return [(first, last) for first, last in ends.items() if last > first]
