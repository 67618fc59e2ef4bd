"""The backend that runs a program, which reads the prompt on standard input and prints operations."""

import asyncio
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.markdown.text import shorten
from workdoc_lsp.errors import PassError
from workdoc_lsp.passes.backends.backend import Proposal, Usage
from workdoc_lsp.passes.backends.mending import to_mend
from workdoc_lsp.passes.operations.schema import operations_in_text
from workdoc_lsp.passes.prompts.build import Prompt, sendable_prompt
from workdoc_lsp.passes.request import Request
from workdoc_lsp.store.processes import Finished, run_process
from workdoc_lsp.store.programs import find_program, without_relative_paths
from workdoc_lsp.store.secrets import redact
from workdoc_lsp.store.settings import AgentSettings

LONGEST_REASON = 400
"""Long enough to keep the end of a service's message, which may say when access returns."""

_DEEPEST_OPERATION = 8
_OUR_TOOLS = (sys.executable, "-P", "-m", "workdoc_lsp.mcp.project_files")
_HOW_TO_READ_FILES = (
    "The project's files are not in your working folder. Read them with the tools list_files, read_file and search "
    "of the MCP server `project`, by their paths from its root."
)


class OutsideRun(NamedTuple):
    """What is needed to give a program our read tools when it runs outside the project."""

    tools: Sequence[str]
    """The command that serves our read tools over MCP."""
    variables: Collection[str]
    """The names of the environment variables that this command needs."""
    prompt: str


class Program(NamedTuple):
    """How to start a backend's program, and how to read its output."""

    arguments: Sequence[str]
    destination: str
    read: Callable[[str], Proposal]
    complaint: Callable[[str], str] = lambda output: ""
    """Extracts an error message from its standard output."""
    withheld: tuple[str, ...] = ()
    """Variables to keep out of its environment."""
    variables: Mapping[str, str] = {}
    """Variables to add to its environment."""
    private_files: Mapping[str, str] = {}
    """The text of each file to pass, by its flag. Other users can read a command line, but not these files."""
    secrets: Sequence[str] = ()
    """Secrets that it is given and that `redact` does not know."""
    outside: Callable[[OutsideRun], Sequence[str]] | None = None
    """If set, the program starts in an empty folder, with the arguments from this that give it our read tools."""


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
    detail = f": {shorten(redact(said), LONGEST_REASON).rstrip('.')}" if said else ""
    return PassError(f"{name} failed{how}{detail}. Check that it works in a terminal.")


def _redacted(value: object, depth: int = 0) -> object:
    if depth > _DEEPEST_OPERATION:
        return None
    if isinstance(value, dict):
        return {redact(key): _redacted(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_redacted(item, depth + 1) for item in value]
    return redact(value) if isinstance(value, str) else value


def _without(secrets: Sequence[str], text: str) -> str:
    for secret in secrets:
        text = text.replace(secret, "[redacted]")
    return text


def _file_arguments(files: Mapping[str, str], folder: Path) -> list[str]:
    arguments = []
    for flag, text in files.items():
        file = folder / flag.lstrip("-")
        file.write_text(text, "utf-8")
        arguments += [flag, str(file)]
    return arguments


@dataclass(frozen=True)
class CommandBackend:
    """Runs a `Program` for a pass, and once more if any of its operations are refused."""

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
        # If the retry fails or is beyond the budget, use what was valid in the first try.
        with suppress(PassError):
            if prompt.tokens <= self.settings.max_prompt_tokens:
                second = await self._ask(prompt, request, deadline - time.monotonic())
                return Proposal(mending.merged(second.operations), first.usage + second.usage)
        return first

    async def _ask(self, prompt: Prompt, request: Request, seconds: float) -> Proposal:
        name = self.program.arguments[0]
        path = find_program(name)
        if not path:
            remedy = "Give its full path in agent.command" if self.name == "command" else "Install it"
            raise PassError(f"The program {name} was not found. {remedy}, or choose another agent.backend.")
        request.on_progress(f"Asking {name}")
        try:
            finished = await self._run(path, prompt, request.project.root, seconds)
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

    async def _run(self, path: str, prompt: Prompt, root: Path, seconds: float) -> Finished:
        program = self.program
        # A withheld key is renamed, so that the program cannot sign in with it but our tools still redact it.
        inherited = {f"WORKDOC_REDACT_{k}" if k in program.withheld else k: value for k, value in os.environ.items()}
        # A project's modules must not stand in for the program's own.
        environment = without_relative_paths({**inherited, **program.variables, "PYTHONSAFEPATH": "1"})
        with tempfile.TemporaryDirectory(prefix="workdoc-", ignore_cleanup_errors=True) as scratch:
            command = [path, *program.arguments[1:], *_file_arguments(program.private_files, Path(scratch))]
            folder = root
            if program.outside:
                folder = Path(scratch, "empty")
                folder.mkdir()
                command += program.outside(OutsideRun([*_OUR_TOOLS, str(root)], environment.keys(), prompt.as_one_text))
                prompt = prompt._replace(task=f"{prompt.task}\n\n{_HOW_TO_READ_FILES}")
            status, output, errors = await run_process(command, folder, seconds, prompt.as_one_text, environment)
        return Finished(status, _without(program.secrets, output), _without(program.secrets, errors))

    def _read(self, output: str) -> Proposal:
        proposal = self.program.read(output)
        return proposal._replace(operations=[_redacted(operation) for operation in proposal.operations])
