"""A program as the backend: it reads the prompt on standard input and prints operations."""

import asyncio
import json
import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from workdoc_grammar.markdown.text import shorten
from workdoc_lsp.agent.backends.backend import Proposal, Usage
from workdoc_lsp.agent.backends.mending import to_mend
from workdoc_lsp.agent.operations.schema import operations_in_text
from workdoc_lsp.agent.prompts.build import Prompt, sendable_prompt
from workdoc_lsp.agent.request import Request
from workdoc_lsp.agent.secrets import redact
from workdoc_lsp.errors import PassError
from workdoc_lsp.workspace.processes import find_program, run_process, without_relative_paths
from workdoc_lsp.workspace.settings import AgentSettings

_DEEPEST_OPERATION = 8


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
    if any("\0" in argument for argument in settings.command):
        raise PassError("agent.command holds a NUL character, which no program can be given. Remove it.")
    name = settings.command[0]
    return Program(
        settings.command, f"the program {name}", lambda output: Proposal(operations_in_text(output, name), Usage())
    )


def failure(name: str, said: str, status: int = 0) -> PassError:
    how = f" with status {status}" if status else ""
    detail = f": {shorten(redact(said), 200).rstrip('.')}" if said else ""
    return PassError(f"{name} failed{how}{detail}. Check that it works in a terminal.")


def _redacted(value: object, depth: int = 0) -> object:
    if depth > _DEEPEST_OPERATION:
        return None
    if isinstance(value, dict):
        return {redact(key): _redacted(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_redacted(item, depth + 1) for item in value]
    return redact(value) if isinstance(value, str) else value


@dataclass(frozen=True)
class CommandBackend:
    name: str
    program: Program
    settings: AgentSettings

    @property
    def destination(self) -> str:
        return self.program.destination

    async def propose(self, request: Request) -> Proposal:
        prompt = await asyncio.to_thread(sendable_prompt, request, self.settings.max_prompt_tokens)
        deadline = time.monotonic() + self.settings.timeout
        first = await self._ask(prompt, request, self.settings.timeout)
        if not (mending := await to_mend(request, first.operations)):
            return first
        replied = json.dumps({"operations": first.operations}, ensure_ascii=False)
        prompt = prompt._replace(task=f"{prompt.task}\n\nYou replied:\n{replied}\n\n{mending.message}")
        # If the second try fails or is beyond the budget, the first is still good for the rest.
        with suppress(PassError):
            if prompt.tokens <= self.settings.max_prompt_tokens:
                second = await self._ask(prompt, request, deadline - time.monotonic())
                return Proposal(mending.merged(second.operations), first.usage + second.usage)
        return first

    async def _ask(self, prompt: Prompt, request: Request, seconds: float) -> Proposal:
        name, *arguments = self.program.arguments
        path = find_program(name)
        if not path:
            remedy = "Give its full path in agent.command" if self.name == "command" else "Install it"
            raise PassError(f"The program {name} was not found. {remedy}, or choose another agent.backend.")
        inherited = without_relative_paths(os.environ)
        environment = {key: value for key, value in inherited.items() if key not in self.program.withheld}
        # It runs in the project, whose modules must not stand in for its own.
        environment["PYTHONSAFEPATH"] = "1"
        request.on_progress(f"Asking {name}")
        try:
            finished = await run_process(
                [path, *arguments], request.project.root, seconds, prompt.as_one_text, environment
            )
        except OSError as error:
            raise PassError(
                f"{name} could not be started in {request.project.root}: {error.strerror}. "
                "Check that it works there in a terminal."
            ) from error
        if finished.status is None:
            raise PassError(
                f"{name} timed out after {self.settings.timeout:g} seconds. Try again, or raise agent.timeout."
            )
        if finished.status:
            said = self.program.complaint(finished.output) or finished.errors.strip().rpartition("\n")[2]
            raise failure(name, said, finished.status)
        return await asyncio.to_thread(self._read, finished.output)

    def _read(self, output: str) -> Proposal:
        proposal = self.program.read(output)
        return proposal._replace(operations=[_redacted(operation) for operation in proposal.operations])
