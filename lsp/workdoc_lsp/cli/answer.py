"""`workdoc answer` and `workdoc reopen`."""

from pathlib import Path

import click

from workdoc_grammar.dialects.question import Question
from workdoc_grammar.edits import forks
from workdoc_grammar.edits.guard import changed_fork, require
from workdoc_grammar.edits.new_forks import Draft, add_fork
from workdoc_grammar.edits.questions import answer_question
from workdoc_grammar.fork import Fork
from workdoc_grammar.inline import comparable
from workdoc_grammar.plan import Plan
from workdoc_grammar.text import sentence_case
from workdoc_lsp.agent.rebase import find_fork, settle_as_told
from workdoc_lsp.cli.plans import PATH, change_plan, one_plan
from workdoc_lsp.cli.terminal import safe, show
from workdoc_lsp.passes.memory import Memory
from workdoc_lsp.workspace.cache import identity


@click.command("answer")
@click.argument("file", type=PATH)
@click.argument("words", nargs=-1, required=True, metavar="N TEXT")
@click.option("--resolution", metavar="TEXT", help="Also settle the fork, with this write-up.")
@click.option(
    "--choice", metavar="LETTER", help="The option that the resolution picks, where TEXT does not plainly say."
)
@click.option(
    "--new", "title", metavar="TITLE", help="In place of N: record a decision that had no fork, as a settled one."
)
def answer(file: Path, words: tuple[str, ...], resolution: str | None, choice: str | None, title: str | None) -> None:
    """Put the human's own words, as from chat, into fork N.

    TEXT is added below whatever the Input holds. N is a number, or a ref from `workdoc status --format json`,
    which also names a question in another tool's plan. Put -- before a TEXT that starts with a dash.
    """
    if len(words) != (2 if title is None else 1):
        raise click.UsageError("Give N and TEXT, or --new TITLE and TEXT. Put TEXT in quotes.")
    if choice and resolution is None:
        raise click.UsageError("--choice goes with --resolution.")
    text = words[-1]
    write_up = text if title is not None and resolution is None else resolution
    answered: Fork | Question

    def record(plan: Plan) -> Plan:
        nonlocal answered
        if title is None and (question := _question_named(plan, words[0])):
            require(resolution is None, f"{question.name} is in another tool's syntax, which has no resolution")
            answered = question
            return answer_question(plan, question, text)
        for other in plan.forks if title else ():
            is_new = comparable(other.title) != comparable(title or "")
            require(is_new, f"{other.name} asks that already; answer it, after `workdoc reopen` if it is settled")
        plan = plan if title is None else add_fork(plan, Draft(title))
        fork = find_fork(plan, words[0]) if title is None else plan.forks[-1]
        after = forks.answer(plan, fork, text)
        if write_up is not None:
            after = settle_as_told(after, changed_fork(plan, after, fork), choice, write_up)
        answered = after.forks[plan.forks.index(fork)]
        return after

    change_plan(one_plan(file), record)
    if isinstance(answered, Fork) and write_up is not None:
        # An agent has written it up, so the next save need not pay a model to.
        Memory(identity(file), by_model=True).see([answered])
    show(safe(f"{sentence_case(answered.name)} is {'answered' if write_up is None else 'settled'}."))


def _question_named(plan: Plan, name: str) -> Question | None:
    """A fork of that number comes first."""
    is_free = name.isdecimal() and int(name[:9]) not in plan.forks_by_number
    found = [q for q in plan.work.questions if q.ref == name or (is_free and str(q.number) == name)]
    require(len(found) < 2, f"{len(found)} questions answer to {name}; name one by its ref")
    return found[0] if found else None


@click.command("reopen")
@click.argument("file", type=PATH)
@click.argument("name", metavar="N")
def reopen(file: Path, name: str) -> None:
    """Reopen settled fork N.

    It gets a fresh Input. Its old Resolution stays as history, and binds no longer.
    """
    change_plan(one_plan(file), lambda plan: forks.reopen(plan, find_fork(plan, name)))
    show(safe(f"Fork {name} is open again."))
