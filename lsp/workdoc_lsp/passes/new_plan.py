"""Creates a new plan from a task, drafted by a model or as a skeleton."""

import asyncio
import re
from collections.abc import Callable
from pathlib import Path

from workdoc_grammar.edits.new_forks import BLANK, add_fork
from workdoc_grammar.edits.notes import add_note
from workdoc_grammar.edits.writing import as_line, as_text
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.markdown.text import counted, one_line, sentence_case, shorten
from workdoc_grammar.plan import Plan, parse
from workdoc_lsp.errors import PassError, RequestError
from workdoc_lsp.memory.history import History
from workdoc_lsp.passes.applying import apply_operations
from workdoc_lsp.passes.backends.backend import Backend
from workdoc_lsp.passes.backends.selection import choose_backend, how_to_get_a_model
from workdoc_lsp.passes.on_command import Progress
from workdoc_lsp.passes.prompts.build import build_prompt
from workdoc_lsp.passes.report import Report, about_unopened
from workdoc_lsp.passes.request import Request
from workdoc_lsp.store.files import create_file, is_there, refuse_existing, refuse_read_only
from workdoc_lsp.store.project import PLAN_SUFFIXES, Project
from workdoc_lsp.store.settings import AgentSettings
from workdoc_lsp.store.state import identity

# A capital must follow, and "e.g." or "vs." ends no sentence even then.
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\.\w\.)(?<!\bvs\.)\s+(?![a-z])|\n")


def _check(task: str) -> None:
    if not any(letter.isalnum() for letter in task):
        raise RequestError("The task is empty. Say what the work is.")
    if any("\ud800" <= letter <= "\udfff" for letter in task):
        raise RequestError("The task is not UTF-8 text.")


async def new_plan(
    task: str,
    project: Project,
    settings: AgentSettings,
    progress: Progress,
    path: Path | None = None,
    *,
    may_number: bool = False,
) -> tuple[Path, Report]:
    """Creates the plan. With no `path` it is named after the task, with a number if taken and `may_number`."""
    path = _path_for(task, project, path, may_number=may_number)
    backend = await asyncio.to_thread(choose_backend, settings)
    async with progress(backend.destination) as on_progress:
        return path, await draft_plan(path, task, backend, project, on_progress)


def drafting_prompt(task: str, project: Project, path: Path | None = None) -> tuple[Path, str]:
    """Writes the title and the task, so that there is a file for `apply` to add the model's reply to."""
    path = _path_for(task, project, path)
    start = _opening(path, task, with_task=True)
    create_file(path, start.text)
    return path, build_prompt(Request(start, path.name, project, purpose="draft")).as_one_text


def _path_for(task: str, project: Project, path: Path | None, *, may_number: bool = False) -> Path:
    _check(task)
    if not path:
        path = project.root / project.require_valid().new_name.replace("{slug}", slug_of(task))
        names = (project.root / project.new_name.replace("{slug}", f"{slug_of(task)}-{n}") for n in range(2, 100))
        path = next((each for each in (path, *names) if not is_there(each)), path) if may_number else path
        if not project.holds(path.parent):
            raise RequestError(f"{path} leads outside the project. Name the file yourself, or change new-name.")
    return path


def _opening(path: Path, task: str, *, with_task: bool) -> Plan:
    title = sentence_case(shorten(_SENTENCE_END.split(task.strip(), maxsplit=1)[0], 80).rstrip("."))
    declaration = "" if path.name.lower().endswith(PLAN_SUFFIXES) else "---\nworkdoc: true\n---\n\n"
    asked = f"{as_text(task)}\n\n" if with_task and comparable(task) != comparable(title) else ""
    return parse(f"{declaration}# {as_line(title)}\n\n{asked}## Forks\n")


def slug_of(task: str) -> str:
    return "-".join(comparable(task).split()[:6])[:60] or "plan"


async def draft_plan(
    path: Path, task: str, backend: Backend, project: Project, on_progress: Callable[[str], None]
) -> Report:
    """Writes the file once the draft is whole, and never over another."""
    await asyncio.to_thread(refuse_existing, path)
    await asyncio.to_thread(refuse_read_only, path)
    name = project.name_of(path)
    start = _opening(path, task, with_task=bool(backend.destination))
    if backend.destination:
        proposal = await backend.propose(request := Request(start, path.name, project, on_progress, purpose="draft"))
        outcome = await asyncio.to_thread(
            apply_operations, start, start, proposal.operations, find_earlier=request.find_earlier
        )
        if outcome.plan.text == start.text:
            why = "".join(f" {refusal.for_person}" for refusal in outcome.refused[:1])
            raise PassError(f"The model drafted nothing, so {name} was not written.{why} Try again.")
        drafted = f"Drafted {name} with {counted(len(outcome.plan.forks), 'fork')}."
        summary = " ".join(filter(None, [drafted, about_unopened(outcome), proposal.usage.sentence]))
        report = Report(summary, start, outcome.plan, tuple(refusal.for_person for refusal in outcome.refused))
    else:
        skeleton = add_fork(add_note(start, "goal", one_line(task)), BLANK)
        advice = f"To have the forks drafted for you, {how_to_get_a_model()}."
        report = Report(f"Wrote a skeleton to {name}, because there is no model.", start, skeleton, advice=advice)
    await asyncio.to_thread(create_file, path, report.after.text)
    if backend.destination:
        for moment in ("after-pass", "read-by-model"):
            History(identity(path), report.after).keep(moment, report.after)
    return report
