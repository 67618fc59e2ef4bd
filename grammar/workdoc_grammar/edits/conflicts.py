"""Mends git's merge conflicts by keeping what both branches added. It mends all of them, or refuses."""

from collections.abc import Sequence

from workdoc_grammar.edits.asking_again import CHANGED
from workdoc_grammar.edits.forks import reply
from workdoc_grammar.edits.renumbering import renumber_added
from workdoc_grammar.errors import RefusedError
from workdoc_grammar.markdown.text import bare, split_lines
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.conflict_losses import require_nothing_lost, require_nothing_moved
from workdoc_grammar.queries.conflict_sections import Joined, join_sections
from workdoc_grammar.queries.conflicts import Branches, UnmendableError, Version, Versions, conflict_lines, versions_in

_REPLIES = {
    "answers": "Two branches took this different ways, and what each said is above. Answer again below.",
    "question": CHANGED,
}


def mend_conflicts(plan: Plan, branches: Branches | None = None) -> Plan:
    """`branches` tell what markers cannot: the base, and who wrote a line that merged cleanly."""
    if not (markers := conflict_lines(plan)):
        return plan
    try:
        return _from_markers_or_branches(plan, branches)
    except UnmendableError:
        raise
    except RefusedError as error:
        raise UnmendableError(str(error), markers[0]) from error


def _from_markers_or_branches(plan: Plan, branches: Branches | None) -> Plan:
    """Where git has run two forks together, the branches are joined anew, if nothing has been typed since."""
    try:
        versions = versions_in(plan)
        return _mended(plan, versions._replace(base=versions.base or (branches.base if branches else None)), branches)
    except RefusedError:
        if not (branches and branches.merged and branches.merged.text.rstrip() == plan.text.rstrip()):
            raise
    first = conflict_lines(plan)[0]
    ours, theirs = (Version(each, [first] * each.line_count) for each in (branches.ours, branches.theirs))
    return _mended(plan, Versions(ours, theirs, branches.base), branches)


def _mended(plan: Plan, versions: Versions, branches: Branches | None) -> Plan:
    sections = join_sections(versions)
    joined = plan.with_text(_text(sections, versions.ours.plan.newline))
    forks = [each for each in sections if each.forks]
    require_nothing_lost(versions, [each.forks for each in forks], joined)
    if branches:
        require_nothing_moved(branches, joined)
    added = {index: int(not each.ours) for index, each in enumerate(forks) if len(each.parts) == 1}
    sides = [(versions.ours.plan, versions.theirs.plan)]
    if branches:
        sides.append((branches.ours, branches.theirs))
        added |= _added_by(branches, joined)
    written = [[set(map(bare, split_lines(each.text))) for each in pair] for pair in sides]

    def branch_of(line: int) -> int | None:
        text, fork = bare(joined.line(line)), joined.parts[joined.index_at(line)].fork
        known = (int(text in theirs) for ours, theirs in written if (text in ours) != (text in theirs))
        return next(known, added.get(joined.forks.index(fork)) if fork else None)

    after = renumber_added(joined, added, branch_of)
    for index, each in enumerate(forks):
        if each.doubt:
            after = reply(after, after.forks[index], _REPLIES[each.doubt])
    return after


def _added_by(branches: Branches, joined: Plan) -> dict[int, int]:
    """The branch of each new fork, also of those that git merged cleanly."""
    old, ours, theirs = ({fork.title for fork in each.forks} for each in branches[:3])
    new = (ours ^ theirs) - old
    return {index: int(fork.title in theirs) for index, fork in enumerate(joined.forks) if fork.title in new}


def _text(sections: Sequence[Joined], newline: str) -> str:
    """A section that one side added, or that follows one, has a blank line above it."""
    lines: list[str] = []
    for index, each in enumerate(sections):
        is_new_neighbour = index and len(each.parts) + len(sections[index - 1].parts) < 4
        lines += [newline] if is_new_neighbour and lines and lines[-1].strip() else []
        lines += each.lines
    return "".join([*(line if line != bare(line) else line + newline for line in lines[:-1]), *lines[-1:]])
