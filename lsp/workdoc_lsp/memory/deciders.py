"""Records who decided, in the seal of a fork that is being settled."""

from collections.abc import Callable
from pathlib import Path

from workdoc_grammar.edits.naming_deciders import name_deciders, newly_settled
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.decided import line_of_answer
from workdoc_lsp.vcs.blame import blame
from workdoc_lsp.vcs.git import configured_name


def with_deciders(before: Plan, after: Plan, path: Path | None) -> Plan:
    """An answer that was committed is its author's, whoever has it written up. Any other is this user's."""
    if not path or not (forks := newly_settled(before, after)):
        return after
    blamed, user = blame(path.resolve(), text=after.text), user_name(path)
    said = {fork: blamed.get(line_of_answer(after, fork)) for fork in forks}
    return name_deciders(after, {fork: commit.author if commit else user for fork, commit in said.items()})


def naming_deciders(change: Callable[[Plan], Plan], path: Path | None) -> Callable[[Plan], Plan]:
    return lambda plan: with_deciders(plan, change(plan), path)


def pressed_by(name: str, before: Plan, after: Plan) -> Plan:
    """For an edit that the user has just asked for in an editor. It starts no git."""
    return name_deciders(after, dict.fromkeys(newly_settled(before, after), name)) if name else after


def user_name(plan: Path) -> str:
    """Empty if git has none."""
    return configured_name(plan.parent)
