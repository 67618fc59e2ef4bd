"""A program as the backend: it reads the prompt on standard input and prints operations."""

import asyncio
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from workdoc_grammar.text import shorten
from workdoc_lsp.agent.backend import PassError, Proposal, Request
from workdoc_lsp.agent.prompt import sendable_prompt
from workdoc_lsp.agent.schema import operations_in_text
from workdoc_lsp.agent.secrets import redact
from workdoc_lsp.workspace.processes import find_program, run_process
from workdoc_lsp.workspace.settings import AgentSettings


class Program(NamedTuple):
    arguments: Sequence[str]
    destination: str
    read: Callable[[str], Proposal]
    complaint: Callable[[str], str] = lambda output: ""
    """What its standard output says about a failure."""
    withheld: tuple[str, ...] = ()
    """Variables to keep out of its environment."""


def own_command(settings: AgentSettings) -> Program:
    if not settings.command:
        raise PassError(
            "agent.backend is command, but agent.command is empty. Set it to the program and its arguments."
        )
    name = settings.command[0]
    return Program(settings.command, f"the program {name}", lambda output: Proposal(operations_in_text(output, name)))


@dataclass(frozen=True)
class CommandBackend:
    name: str
    program: Program
    settings: AgentSettings

    @property
    def destination(self) -> str:
        return self.program.destination

    async def propose(self, request: Request) -> Proposal:
        name, *arguments = self.program.arguments
        path = find_program(name)
        if not path:
            remedy = "Give its full path in agent.command" if self.name == "command" else "Install it"
            raise PassError(f"The program {name} was not found. {remedy}, or choose another agent.backend.")
        prompt = await asyncio.to_thread(sendable_prompt, request, self.settings.max_prompt_tokens)
        environment = {key: value for key, value in os.environ.items() if key not in self.program.withheld}
        # It runs in the project, whose modules must not stand in for its own.
        environment["PYTHONSAFEPATH"] = "1"
        request.on_progress(f"Asking {name}")
        try:
            finished = await run_process(
                [path, *arguments], request.project.root, self.settings.timeout, prompt.as_one_text, environment
            )
        except OSError as error:
            raise PassError(f"{name} could not be started: {error.strerror}. Check agent.command.") from error
        if finished.status is None:
            raise PassError(
                f"{name} timed out after {self.settings.timeout:g} seconds. Try again, or raise agent.timeout."
            )
        if finished.status:
            said = self.program.complaint(finished.output) or finished.errors.strip().rpartition("\n")[2]
            detail = f": {shorten(redact(said), 200).rstrip('.')}" if said else ""
            raise PassError(f"{name} failed with status {finished.status}{detail}. Check that it works in a terminal.")
        return self.program.read(redact(finished.output))
