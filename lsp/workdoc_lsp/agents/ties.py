"""Tracks which plans a conversation is tied to. Only those plans guard, remind or wake its agent."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.terms import is_accepted
from workdoc_lsp.agents.conversations import Conversation, conversations_folder
from workdoc_lsp.agents.setup import only_installed
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.asking import ask_gate
from workdoc_lsp.handover.holder import Agent, HolderRecord
from workdoc_lsp.handover.mailbox import Mailbox
from workdoc_lsp.handover.news import news_in
from workdoc_lsp.memory.finding_plans import Found, projects_from
from workdoc_lsp.store.files import is_there, read_bytes, read_plan, real_path, replace_bytes
from workdoc_lsp.store.project import Project, is_in_agents_folder, kept_as, kept_note, project_note
from workdoc_lsp.store.state import Store, identity, plan_store, texts_in
from workdoc_lsp.store.worktrees import repository_of

_Group = Literal["plans", "finished"]


def untie_all(path: Path) -> None:
    """Frees every conversation from a plan.

    It is recorded beside the plan, since a conversation in a container keeps its own record out of our reach.
    """
    read_bytes(path)
    plan_store(identity(path), "ties").update(lambda _: {"untied": os.urandom(8).hex()})
    HolderRecord(identity(path)).vacate()


def _last_untying(path: Path) -> object:
    return plan_store(identity(path), "ties").recall().get("untied")


class Ties:
    """The plans that one coding agent's conversation is tied to."""

    def __init__(self, agent: Agent, folder: Path) -> None:
        """`folder` is where the agent works."""
        assert agent.conversation
        self.agent, self.folder = agent, folder
        self.conversation = Conversation(agent.conversation)
        self.store = Store(Path(conversations_folder()), agent.conversation, is_private=True)
        self.projects = projects_from(folder)

    def project_of(self, path: Path) -> Project:
        is_new_here = is_in_agents_folder(path) and not is_there(project_note(path))
        return (self.projects.current if is_new_here else self.projects.of(path)).require_valid()

    def found_at(self, path: Path) -> Found | None:
        """The plan at `path`, or None if there is none."""
        if not path.is_file():
            return None
        project = self.project_of(path)
        plan = project.recogniser(path)(read_plan(path).plan)
        return Found(path, plan, project).worked_on_in(self.folder) if plan else None

    def named_in_command(self, name: Path) -> Found | None:
        """A command follows a plan that has been kept in the project."""
        path = self.located(name)
        return self.found_at(kept_as(path) or path)

    def name_of(self, path: Path) -> str:
        """The path as the agent would type it."""
        return path.relative_to(self.folder).as_posix() if path.is_relative_to(self.folder) else str(path)

    @property
    def paths(self) -> list[Path]:
        return [path for path in map(Path, self._tied(self.store.recall())) if self.holds(path)]

    def holds(self, path: Path, among: _Group = "plans") -> bool:
        tied = self._tied(self.store.recall(), among)
        return str(path) in tied and _last_untying(path) in (None, tied[str(path)])

    def plans(self) -> Iterator[Found]:
        if self.conversation.has("tied") and not isinstance(self.store.recall().get("plans"), dict):
            raise WorkspaceError(
                f"{self.store.folder}: the record of this conversation's plans cannot be read; "
                "the agent makes a new one with `workdoc gate FILE`"
            )
        return filter(None, map(self.found_at, self.paths))

    def tie(self, path: Path, plan: Plan, project: Project) -> None:
        """Whatever else cannot be written, the guard must learn that this agent has a plan."""
        try:
            if not self.holds(path):
                self._record(path, plan)
                if is_in_agents_folder(path):
                    with suppress(OSError):  # It is a new plan with the name of one that was kept.
                        kept_note(path).unlink()
                    replace_bytes(project_note(path), os.fsencode(project.root))
        finally:
            self.conversation.mark("tied")
        self.keep_at_work(path)

    def _record(self, path: Path, plan: Plan) -> None:
        try:
            Mailbox(identity(path)).introduce(plan, has_read_it=True)
        finally:
            untying = _last_untying(path)
            self.store.update(lambda record: {"plans": self._tied(record) | {str(path): untying}})

    def inherit(self, earlier: "Ties") -> bool:
        """Takes over those of another conversation's plans that belong here. Returns whether there are any."""
        here = repository_of(self.projects.current)
        plans = [found for found in earlier.plans() if repository_of(found.project) == here]
        record, names = earlier.store.recall(), {str(found.path) for found in plans}
        tied = {name: untying for name, untying in self._tied(record).items() if name in names}
        if tied:
            kept = {key: texts_in(record, key) for key in ("asked", "offered")}
            self.store.update(lambda own: {"plans": self._tied(own) | tied, **kept})
            self.conversation.mark("tied")
        earlier.leave()
        return bool(tied)

    def note_asked(self, path: Path) -> None:
        if str(path) not in (asked := texts_in(self.store.recall(), "asked")):
            self.store.update(lambda _: {"asked": [*asked, str(path)]})

    def is_held_by(self, found: Found) -> bool:
        """Another tool's plan holds the agent only if it needs approval, or the agent has asked the gate about it."""
        plan, work = found.plan, found.plan.work
        needs_approval = plan.dialect.needs_approval or work.gate_wordings or work.approvals
        return (
            not plan.dialect.is_foreign
            or bool(needs_approval)
            or str(found.path) in texts_in(self.store.recall(), "asked")
        )

    def keep_at_work(self, path: Path) -> None:
        HolderRecord(identity(path)).renew(self.agent)

    def untie_finished(self) -> None:
        """Unties the plans that are finished, and those that the person has untied or deleted.

        A finished plan no longer holds the agent, but can still wake it until the work is accepted.
        """
        plans = list(self.plans())
        finished = [found for found in plans if _is_finished(found)]
        unfinished = {str(found.path) for found in plans if found not in finished}
        for found in finished:  # Nothing that came before the end is news any more.
            with suppress(WorkspaceError):
                Mailbox(identity(found.path)).deliver(news_in(found.plan), found.plan)
        awaited = {str(each.path) for each in [*finished, *self.finished_plans()] if not is_accepted(each.plan)}
        record = self.store.recall()
        for name in self._tied(record).keys() - unfinished:
            HolderRecord(identity(Path(name))).vacate(self.agent.conversation)

        def sort(record: dict[str, Any]) -> dict[str, Any]:
            every = self._tied(record, "finished") | self._tied(record)
            groups = {"plans": unfinished, "finished": awaited - unfinished}
            return {key: {name: every[name] for name in names & every.keys()} for key, names in groups.items()}

        if self._tied(record).keys() != unfinished or self._tied(record, "finished").keys() != awaited:
            self.store.update(sort)
        self.conversation.mark("tied", is_set=bool(unfinished))
        self.conversation.mark("listening", is_set=bool(awaited))

    def finished_plans(self) -> Iterator[Found]:
        """Those that it has finished, and whose work the person may yet comment on."""
        paths = map(Path, self._tied(self.store.recall(), "finished"))
        for path in [path for path in paths if self.holds(path, "finished") and not self.holds(path)]:
            with suppress(WorkspaceError):  # A plan that holds nothing must not fail a hook.
                yield from filter(None, [self.found_at(path)])

    def stop_working(self) -> None:
        """Gives up the plans that it works on, so that saves reach a model again. A wait goes on."""
        for path in self.paths:
            if not (holder := HolderRecord(identity(path))).is_waiting:
                holder.vacate(self.agent.conversation)

    def leave(self) -> None:
        """Stops holding the plans. The ties stay, for when the conversation is resumed."""
        for path in [*self.paths, *(found.path for found in self.finished_plans())]:
            HolderRecord(identity(path)).vacate(self.agent.conversation)

    def located(self, name: str | Path) -> Path:
        """The canonical path of a plan. In an agent's own folder, which may be a link, links are not followed."""
        path = Path(os.path.normpath(self.folder / name))
        return path if is_in_agents_folder(path) else real_path(path)

    @staticmethod
    def _tied(record: dict[str, Any], among: _Group = "plans") -> dict[str, object]:
        plans = record.get(among)
        plans = plans if isinstance(plans, dict) else {}
        return {str(kept_as(Path(name)) or name): untying for name, untying in plans.items()}


def _is_finished(found: Found) -> bool:
    steps = found.plan.work.steps
    may_be = bool(steps) and not any(step.is_due for step in steps)
    return is_accepted(found.plan) or (may_be and ask_gate(found, only_installed, done=True).verdict == "continue")
