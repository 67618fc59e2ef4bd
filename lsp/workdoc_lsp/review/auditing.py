"""The audit: a model reads the work's diff beside the plan, and reports where the two differ."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from functools import cached_property
from pathlib import PurePath

from workdoc_grammar.markdown.text import listed, sentence_case
from workdoc_lsp.errors import PassError
from workdoc_lsp.gate.measuring import OnlyInstalled
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.passes.backends.selection import choose_backend
from workdoc_lsp.passes.on_command import Progress
from workdoc_lsp.passes.prompts.build import BYTES_PER_TOKEN, build_prompt
from workdoc_lsp.passes.report import Report
from workdoc_lsp.passes.request import Request
from workdoc_lsp.passes.run import pass_lock, refuse_conflict, require_sendable, run_pass
from workdoc_lsp.review.work_diff import WorkDiff, work_diff
from workdoc_lsp.store.secrets import is_secret, redact
from workdoc_lsp.store.settings import AgentSettings
from workdoc_lsp.vcs.diffs import FileDiff
from workdoc_lsp.vcs.git import ignored

_LONGEST_LINE = 1000
_LEAST_ROOM = 4000
_SHARE_OF_LIMIT = 0.8  # A model that reads files needs room to grow.
_ONE_PART = "This is part {} of {}. Report nothing as missing that another part may have."


class Audit:
    """One plan's work, as a model is shown it."""

    def __init__(self, found: Found, installed: OnlyInstalled) -> None:
        self._found, self._installed = found, installed

    @cached_property
    def _work(self) -> WorkDiff:
        return work_diff(self._found, self._installed)

    @cached_property
    def _groups(self) -> list[tuple[str, list[FileDiff]]]:
        work = self._work
        groups = [
            (f"{sentence_case(each.step.name)} ({each.step.state.replace('_', ' ')})", each.files)
            for each in work.steps
        ]
        groups += [("In no step", work.rest), ("Not in the plan", work.unplanned), ("Protected", work.protected)]
        # With no record of the steps, a file is whole under each that names it. Once is enough.
        first = {each: title for title, files in reversed(groups) for each in files}
        # A file that git has been told to forget shows as deleted, with all its text.
        hidden = ignored(self._found.workplace.root, [path for each in first for path in _paths(each)])
        return [
            (title, [_without_secrets(each, hidden) for each in files if first[each] == title])
            for title, files in groups
        ]

    @property
    def left_out(self) -> str:
        """Says which files the model does not read, if any."""
        unread = {each.path: each.note for _, files in self._groups for each in files if each.note}
        return f"Not read: {listed([f'{path} ({note})' for path, note in unread.items()])}." if unread else ""

    def diff_lines(self) -> dict[tuple[str, int], str]:
        """A line that is there now comes before one that was removed at the same place."""
        lines = [(each.path, *line) for _, files in self._groups for each in files for line in _numbered(each)]
        return {(path, number): text[1:] for path, number, text in sorted(lines, key=lambda each: each[2][0] != "-")}

    def requests(self, settings: AgentSettings) -> list[Request]:
        """One for each part. A diff that is too large is cut between steps, or else between files or lines."""
        found = self._found
        require_sendable(found.target, found.project)
        refuse_conflict(found.target, found.plan)
        bare = Request(found.plan, found.path.name, found.workplace, purpose="audit", diff_lines=self.diff_lines)
        bare = bare._replace(path=found.workplace.root / found.project.name_of(found.path))
        room = int(settings.max_prompt_tokens * _SHARE_OF_LIMIT - build_prompt(bare).tokens) * BYTES_PER_TOKEN
        if room < _LEAST_ROOM:
            raise PassError(f"{bare.name} leaves no room for its diff. Raise agent.maxPromptTokens.")
        if not (parts := _packed([piece for group in self._groups for piece in _pieces(*group, room)], room)):
            raise PassError(f"Nothing has changed since {self._work.since}, so there is nothing to audit.")
        if len(parts) > 1:
            parts = [f"{_ONE_PART.format(place, len(parts))}\n\n{part}" for place, part in enumerate(parts, 1)]
        return [bare._replace(diff=part) for part in parts]


def as_prompt(request: Request) -> str:
    return build_prompt(request).as_one_text


async def run_audit(
    found: Found, requests: list[Request], settings: AgentSettings, progress: Progress
) -> AsyncIterator[Report]:
    """Gives a report on each part. The agent that did the work never audits it, even if it has the plan."""
    target, backend = found.target, await asyncio.to_thread(choose_backend, settings)
    for request in requests:
        async with progress(backend.destination) as on_progress, pass_lock(target, wait_seconds=0):
            now = request._replace(plan=await target.read(), on_progress=on_progress)
            report = await run_pass(target, backend, now, again=True)
        yield report


def _paths(file: FileDiff) -> list[str]:
    return [path for path in (file.path, file.old_path) if path]


def _without_secrets(file: FileDiff, hidden: set[str]) -> FileDiff:
    if any(is_secret(PurePath(path)) for path in _paths(file)):
        return file._replace(patch="", note="it may be a secret")
    if hidden.intersection(_paths(file)):
        return file._replace(patch="", note="git ignores it")
    return file._replace(patch=redact(file.patch))


def _numbered(file: FileDiff) -> Iterator[tuple[int, str]]:
    """Each line of the hunks. One that was removed has the number of the line that follows it."""
    yield from ((line.new, line.sign + line.text) for line in file.lines() if line.sign != "@")
    if not file.patch:
        yield 1, " "


def _pieces(title: str, files: list[FileDiff], room: int) -> list[str]:
    """A step's diff: whole if it fits, or else in pieces that do."""
    pieces = []
    for file in files:
        facts = filter(None, [f"renamed from {file.old_path}" if file.old_path else file.status, file.note])
        head = f"=== {title}: {file.path} ({', '.join(facts)})"
        lines = [f"{number:5} {_cut(text)}" for number, text in _numbered(file)]
        pieces += [f"{head}\n{run}" for run in _packed(lines, room - 2 * len(head))]
    return _packed(pieces, room)


def _cut(line: str) -> str:
    return line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]} [the rest of this line is left out]"


def _packed(pieces: list[str], room: int) -> list[str]:
    """Joins neighbours for as long as they fit in `room` bytes."""
    runs: list[list[str]] = []
    size = room
    for piece in pieces:
        length = len(piece.encode(errors="replace")) + 1
        if size + length > room:
            runs.append([])
            size = 0
        runs[-1].append(piece)
        size += length
    return ["\n".join(run) for run in runs]
