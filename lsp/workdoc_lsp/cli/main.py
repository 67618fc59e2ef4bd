"""The root `workdoc` command. Each subcommand is imported when it is called, to keep start-up fast."""

import gc
from importlib import import_module
from typing import Any

import click

from workdoc_grammar.errors import RefusedError
from workdoc_lsp import __version__
from workdoc_lsp.cli.failures import failures_reported, log_in_one_line
from workdoc_lsp.cli.streams import drop_unwritten, prepare_streams
from workdoc_lsp.cli.terminal import FAILED, UNREADABLE, complain, safe, safe_lines
from workdoc_lsp.errors import PassError, WorkspaceError

COMMANDS = {
    "check": "check",
    "status": "status",
    "new": "new",
    "pass": "run_pass",
    "review": "run_pass",
    "apply": "run_pass",
    "answer": "answer",
    "accept": "answer",
    "reopen": "answer",
    "comment": "comment",
    "changes": "changes",
    "watch": "watch",
    "show": "show",
    "approve": "recording",
    "next": "next_step",
    "amendment": "amendment",
    "step": "recording",
    "verify": "verify",
    "diff": "diff",
    "audit": "audit",
    "drift": "gate",
    "gate": "gate",
    "close": "close",
    "ci": "ci",
    "why": "why",
    "wait": "wait",
    "untie": "wait",
    "keep": "keep",
    "mcp": "mcp",
    "init": "init",
    "hook": "hook",
    "doctor": "doctor",
    "completion": "init",
    "serve": "serve",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"workdoc_lsp.cli.commands.{COMMANDS[cmd_name]}")
        return next(
            value for value in vars(module).values() if isinstance(value, click.Command) and value.name == cmd_name
        )

    # Click would exit with 1 on a broken pipe in these two methods, and 1 is the gate's `ask`.
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with failures_reported():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with failures_reported():
            return self._invoke(ctx)

    def _invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            # It may quote an argument, such as a file name that the shell filled in.
            if safe_lines(message := error.format_message()) != message or "\n::" in message:
                raise click.UsageError(safe(message), error.ctx) from error
            raise
        except WorkspaceError as error:
            complain(str(error))
            ctx.exit(UNREADABLE)
        except PassError as error:
            complain(str(error))
            ctx.exit(FAILED)
        except RefusedError as refusal:
            complain(f"refused: {refusal}.")
            ctx.exit(FAILED)


@click.group(
    "workdoc",
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit codes: 0 fine; 1 findings, drift, a refusal, a failed pass or the gate's ask; 2 bad usage or an "
    "unreadable file; 3 the gate's stop; 4 a fault in workdoc.",
)
@click.version_option(__version__, message="workdoc %(version)s")
def workdoc() -> None:
    """Settle a plan with a coding agent, in one Markdown file.

    A workdoc has one fork for each decision. Type your answers under its Input headings, in any order, and save.
    Your agent writes them up and asks what follows. With no agent, `workdoc pass` does that.
    """
    if click.get_current_context().invoked_subcommand != "serve":  # Its standard error is a log, for tracebacks.
        log_in_one_line()


def main() -> None:
    prepare_streams()
    try:
        with failures_reported():
            workdoc()
    finally:
        drop_unwritten()
        gc.freeze()  # Spares the last collection, just before the process ends.
