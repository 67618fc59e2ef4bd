"""The guard: blocks a coding agent's edits while a plan's gate is closed, and stops it acting as the person."""

import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from workdoc_grammar.edits.steps import find_step
from workdoc_grammar.errors import RefusedError
from workdoc_grammar.markdown.text import BOM, listed, shorten
from workdoc_grammar.plan import Plan, parse
from workdoc_grammar.queries.approval import standing
from workdoc_grammar.queries.terms import is_accepted, terms_of
from workdoc_lsp.agents.adapters import ADAPTERS
from workdoc_lsp.agents.briefing import SIGNATURE
from workdoc_lsp.agents.conversations import conversations_folder
from workdoc_lsp.agents.quotes import Quotes
from workdoc_lsp.agents.reserved_changes import reserved_changes
from workdoc_lsp.agents.setup import only_installed
from workdoc_lsp.agents.ties import Ties
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.asking import ask_gate
from workdoc_lsp.gate.protection import Protection
from workdoc_lsp.gate.turn import Task, whose_turn
from workdoc_lsp.handover.mailbox import Mailbox
from workdoc_lsp.handover.news import news_in
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.memory.history import History
from workdoc_lsp.memory.saved_answers import SavedAnswers
from workdoc_lsp.store.files import folded, read_text, real_path
from workdoc_lsp.store.project import SETTINGS_FILE, STATE_FOLDER
from workdoc_lsp.store.settings import load_settings, user_settings_path
from workdoc_lsp.store.state import identity
from workdoc_lsp.store.walk import MARKDOWN_SUFFIXES
from workdoc_lsp.store.worktrees import same_project_at

_TYING = frozenset("gate next wait apply answer comment step verify reopen pass review new approve accept".split())  # noqa: SIM905
_MOST_REASONS = 6
_PERSONS_COMMANDS = {
    "close": "accepts the work and closes the plan",
    "accept": "accepts the recommendations",
    "untie": "frees the agent from a plan",
}


class FileEdit(NamedTuple):
    """A change that a tool call would make to one file."""

    path: Path
    change: Callable[[str], str | None]
    """Maps the file's text to its new text, or to None if the file is deleted."""


class Call(NamedTuple):
    """A call of a workdoc command, from a shell or through MCP."""

    name: str
    file: Path | None
    words: Sequence[str] = ()
    options: Mapping[str, str] = {}


class Objection(NamedTuple):
    """Why a tool call may not simply go ahead."""

    kind: Literal["refuse", "confirm"]
    """With `confirm`, the call goes ahead if the person agrees."""
    reason: str


class Guard:
    """Judges one conversation's tool calls against the plans that it is tied to."""

    def __init__(self, ties: Ties, quotes: Quotes | None = None, *, in_plan_mode: bool = False) -> None:
        self._ties, self._in_plan_mode = ties, in_plan_mode
        self._is_relayed = (quotes or Quotes(ties.conversation)).is_persons

    @cached_property
    def _is_on(self) -> bool:
        return load_settings().agent.guard == "on"

    @cached_property
    def _plans(self) -> list[Found]:
        return list(self._ties.plans())

    def judge_edits(self, edits: Sequence[FileEdit]) -> Objection | None:
        for found in self._plans:
            with suppress(WorkspaceError):  # The gate needs no state to give its verdict.
                self._ties.keep_at_work(found.path)
        objections = [each for edit in edits if (each := self._judge_edit(edit))]
        return min(objections, key=lambda each: each.kind != "refuse", default=None) if self._is_on else None

    def _judge_edit(self, edit: FileEdit) -> Objection | None:
        path = self._ties.located(edit.path)
        tied = (found._replace(worktree=same_project_at(found.project, path.parent)) for found in self._plans)
        holding = [found for found in tied if self._is_held_by(found, path)]
        for found in holding:
            name = found.workplace.name_of(path)
            if Protection(terms_of(found.plan), found.workplace.root).forbids(name):
                return self._refusal(found, [f"It lists {name} as unchanged."], _FOR_PROTECTED)
        if self._plans and _is_setting(path, self._plans):
            return _confirm(f"This edit changes the settings in {self._ties.name_of(path)}")
        if versions := self._as_plan(path, edit):
            return self._judge_plan_edit(path, *versions)
        for found in holding:
            if (ruling := ask_gate(found, only_installed)).verdict != "continue":
                return self._refusal(found, [f"The gate says {ruling.verdict}.", *ruling.reasons], _way_out(found.plan))
        return None

    def _is_held_by(self, found: Found, path: Path) -> bool:
        is_its_code = found.path != path and found.workplace.holds(path)
        return is_its_code and not is_accepted(found.plan) and self._ties.is_held_by(found)

    def _as_plan(self, path: Path, edit: FileEdit) -> tuple[Plan, Plan | None] | None:
        """The plan before and after the edit, or None if the file is no plan.

        The second is None if the edit deletes the plan or turns it into ordinary Markdown.
        """
        if not path.name.lower().endswith(MARKDOWN_SUFFIXES):
            return None
        try:
            old = read_text(path) if path.exists() else ""
        except WorkspaceError:
            return None
        recognise, new = self._ties.project_of(path).recogniser(path), edit.change(old)
        before = recognise(parse(old))
        after = None if new is None else recognise(parse(new.removeprefix(BOM)))
        return (before or parse(""), after) if before or (after and not old.strip()) else None

    def _judge_plan_edit(self, path: Path, before: Plan, after: Plan | None) -> Objection | None:
        name = self._ties.name_of(path)
        if not after:
            return (
                _confirm(f"This edit removes, moves or disables the plan in {name}") if self._ties.holds(path) else None
            )
        if path.parent.is_dir():  # Otherwise it is tied once it has been written.
            self._ties.tie(path, before, self._ties.project_of(path))
        if self._is_on and (done := reserved_changes(before, after, self._is_relayed, is_draft=self._in_plan_mode)):
            return _confirm(f"This edit of {name} {listed(list(dict.fromkeys(done))[:_MOST_REASONS])}")
        if path.parent.is_dir():
            _note_own(identity(path), before, after)
        return None

    def _refusal(self, found: Found, reasons: list[str], way_out: str) -> Objection:
        name = self._ties.name_of(found.path)
        lines = [f"{SIGNATURE} This edit is refused because of the plan in {name}. {reasons[0]}"]
        lines += [f"- {shorten(reason, 400)}" for reason in reasons[1 : _MOST_REASONS + 1]]
        untie = f"The user can also free you from the plan with `workdoc untie {shlex.quote(name)}`."
        return Objection("refuse", "\n".join([*lines, f"{way_out.format(file=shlex.quote(name))} {untie}"]))

    def judge_calls(self, calls: Sequence[Call]) -> Objection | None:
        if calls:
            self._ties.conversation.mark("running")
        self.note_calls(calls)
        done = [what for call in calls for what in self._reserved_in(call)] if calls and self._is_on else []
        return _confirm(f"This command {listed(done)}") if done else None

    def note_calls(self, calls: Sequence[Call]) -> None:
        for call in calls:
            if call.name in _TYING and (found := self._found_by(call)):
                self._ties.tie(found.path, found.plan, found.project)
                if call.name in ("gate", "next"):
                    self._ties.note_asked(found.path)
                if call.name in ("gate", "next") and standing(found.plan) == "approved":  # They pass the verdict on.
                    verdicts = [each.key for each in news_in(found.plan) if each.kind == "verdict"]
                    Mailbox(identity(found.path)).hear(verdicts)

    def note_written(self, paths: Sequence[Path]) -> None:
        for path in map(self._ties.located, paths):
            if path.name.lower().endswith(MARKDOWN_SUFFIXES) and not self._ties.holds(path):
                self.note_calls([Call("apply", path)])

    def _found_by(self, call: Call) -> Found | None:
        with suppress(WorkspaceError):  # The command itself will say what is wrong.
            return self._ties.named_in_command(call.file) if call.file else None
        return None

    def _reserved_in(self, call: Call) -> Iterator[str]:
        if "--help" in call.options or "-h" in call.options:
            return
        if call.name in _PERSONS_COMMANDS:
            yield _PERSONS_COMMANDS[call.name]
        elif "$" in call.name or "`" in call.name:
            yield "hides which workdoc command it runs"
        elif call.name == "amendment" and call.options.keys() & {"--accept", "--decline"}:
            yield "accepts or declines an amendment"
        elif call.name == "init" and "--remove" in call.options:
            yield "removes the hooks"
        elif call.name == "approve":
            why = call.options.get("--changes", call.options.get("--reject"))
            if why is None or not self._is_relayed(why):
                yield "approves the plan" if why is None else "gives a verdict in words that the user did not say"
        elif call.name == "comment" and "--close" in call.options:
            yield "closes a comment"
        elif call.name in ("answer", "comment") and call.words and not self._is_relayed(call.words[-1]):
            yield f"records “{shorten(call.words[-1], 80)}” as the user's words, though they did not say that here"
        elif call.name == "step" and call.words[-1:] == ["skipped"] and (found := self._found_by(call)):
            with suppress(RefusedError):
                if find_step(found.plan, call.words[0]).failures:
                    yield "skips a step whose check failed"


_FOR_PROTECTED = (
    "Do the work without it, or ask for it with an `amend` operation to `workdoc apply {file}`. To undo a change that "
    "you made to it, use `git restore`, or ask the user if git ignores it."
)


def _way_out(plan: Plan) -> str:
    if standing(plan) == "rejected":
        return "Ask the user what they want. You may revise the plan, for them to approve anew."
    if whose_turn(plan).of(Task.UNSTICK):
        return (
            "Tell the user what you tried. A passing `workdoc verify {file} N` clears the failures, and they may skip "
            "the step."
        )
    return (
        "You may read, and work on the plan. For what is the user's to do, end your turn or run `workdoc wait {file}`."
    )


def _confirm(what: str) -> Objection:
    return Objection("confirm", f"{SIGNATURE} {what}. That takes the user's own yes.")


def _is_setting(path: Path, plans: Sequence[Found]) -> bool:
    roots = {found.project.root for found in plans}
    files = [user_settings_path(), *(file for root in roots for each in ADAPTERS for file in each.settings_files(root))]
    path = folded(path)
    is_state = STATE_FOLDER in path.parts or path.is_relative_to(folded(real_path(Path(conversations_folder()))))
    return is_state or path.name == SETTINGS_FILE or path in map(folded, map(real_path, files))


def _note_own(key: str, before: Plan, after: Plan) -> None:
    """Records an edit as the agent's own, so that it counts neither as news nor as an edit by the person."""
    Mailbox(key).note_own(before, after)
    SavedAnswers(key).note(before)
    History(key, after).follow_own_edit(before, after)
