"""Remembers which of a plan's commands this user was shown and approved, on this machine.

An approval in the plan may have come with a clone, so it cannot say that. The record is in the user's own folder.
"""

from collections.abc import Collection
from contextlib import suppress
from hashlib import sha256
from typing import Literal

from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import standing
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.project import Project
from workdoc_lsp.store.state import Store, texts_in, user_store
from workdoc_lsp.store.worktrees import repository_of

Cover = Literal["none", "approved", "trusted"]
"""Who has agreed to a plan's commands: nobody, whoever signed it, or also this user."""


def commands_in(plan: Plan) -> set[str]:
    return {verify.as_signed for step in [*plan.work.steps, *plan.work.checks] for verify in step.runnable}


def trust(plan: Plan, project: Project, commands: Collection[str]) -> None:
    if commands:
        with suppress(WorkspaceError):  # The agent then asks before it runs them.
            digests = set(map(_digest, commands))
            _store(plan, project).update(lambda known: {"commands": sorted({*texts_in(known, "commands"), *digests})})


def is_trusted(plan: Plan, project: Project) -> bool:
    """Whether every command in the plan is."""
    commands = commands_in(plan)
    return not commands or set(map(_digest, commands)) <= set(texts_in(_store(plan, project).recall(), "commands"))


def cover_of(plan: Plan, project: Project) -> Cover:
    if standing(plan) != "approved":
        return "none"
    return "trusted" if is_trusted(plan, project) else "approved"


def _store(plan: Plan, project: Project) -> Store:
    """By title and repository, so that it holds for a plan that is moved, and for its copy in a worktree."""
    return user_store(f"commands {repository_of(project)} {plan.title}")


def _digest(command: str) -> str:
    return sha256(command.encode(errors="surrogatepass")).hexdigest()
