"""`workdoc watch`: runs passes as plans are saved, with a live table in the terminal."""

import asyncio
import errno
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import click
from rich.console import Console
from rich.live import Live
from rich.table import Table
from rich.text import Text

from workdoc_grammar.markdown.text import counted
from workdoc_lsp.cli.backends import backend_option, settings_with
from workdoc_lsp.cli.plans import PATH
from workdoc_lsp.cli.running import run_async
from workdoc_lsp.cli.terminal import safe
from workdoc_lsp.errors import PassError, WorkspaceError
from workdoc_lsp.gate.progress import counts_line
from workdoc_lsp.passes.report import Report
from workdoc_lsp.passes.watcher import WatchedPlan, Watcher, describe_backend
from workdoc_lsp.store.files import is_there, working_folder
from workdoc_lsp.store.settings import QUIET_SECONDS


@click.command("watch")
@click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]...")
@click.option(
    "--quiet-period",
    type=click.FloatRange(0),
    default=QUIET_SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="How long a plan must go unchanged before its pass.",
)
@backend_option
def watch(paths: tuple[Path, ...], quiet_period: float, backend: str | None) -> None:
    """Run passes as plans are saved, for editors such as Obsidian.

    A pass runs once a plan with new answers has been quiet for a while, or at once when you press Enter. A plan
    that is open in an editor with the language server is left to that editor. Ctrl-C ends it.
    """
    here = working_folder()
    for path in paths:
        if not is_there(path):
            raise WorkspaceError(f"{path}: No such file or directory")
    settings, console = settings_with(backend).agent, Console(highlight=False)

    def say(message: str, style: str = "") -> None:
        console.print(Text(safe(message), style), soft_wrap=True)

    # Printed on the next tick, where a failure to print ends the command. In a pass's callback it would be lost.
    results: list[tuple[str, str]] = []

    def on_result(path: Path, result: Report | PassError) -> None:
        lead = f"{time.strftime('%H:%M:%S')} {_name(path, here)}:"
        if isinstance(result, PassError):
            results.append((f"{lead} {str(result).rstrip('.')}. Press Enter to try again.", "red"))
        else:
            results.append((f"{lead} {result.in_full}", ""))

    async def run() -> None:
        name, destination = describe_backend(settings)
        sends = f"New answers are sent to {destination}" if destination else "It settles plain answers only"
        say(f"Backend: {name}. {sends}, after {quiet_period:g} quiet seconds or on Enter. Ctrl-C ends it.")
        watcher = Watcher(paths or [Path()], settings, quiet_period, on_result, say)
        threading.Thread(target=_listen, args=(watcher,), daemon=True).start()
        shown: list[tuple[str, ...]] | None = None
        with Live(console=console, auto_refresh=False, transient=True) as live, suppress(asyncio.CancelledError):

            def on_tick() -> None:
                nonlocal shown
                rows = [_row(watched, watcher, here) for watched in watcher.plans]
                if shown is None:
                    say(f"Watching {counted(len(rows), 'plan')}.")
                while results:
                    say(*results.pop(0))
                if rows != shown:
                    live.update(_table(rows), refresh=True)
                shown = rows

            await watcher.run(on_tick)

    run_async(run())


def _listen(watcher: Watcher) -> None:
    """Reads the user's keys. Unbuffered, because a thread that holds the buffer's lock breaks Python's exit."""
    if sys.platform != "win32":
        # In a background job, this makes a read of the terminal fail instead of stopping the process.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTTIN])
    with suppress(ValueError, AttributeError):
        while True:
            try:
                if not (typed := os.read(sys.stdin.fileno(), 4096)):
                    return
                if typed.strip().lower() in (b"y", b"yes"):
                    watcher.agree()
                else:
                    watcher.hurry()
            except OSError as error:
                if error.errno != errno.EIO:
                    return
                time.sleep(1)


def _name(path: Path, here: Path) -> str:
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def _row(watched: WatchedPlan, watcher: Watcher, here: Path) -> tuple[str, ...]:
    plan = watched.entry.plan
    state = watched.activity or ("failed; Enter tries again" if watched.has_failed else "")
    if watched.is_in_editor:
        state = "open in an editor, which runs its passes"
    elif watched.lacks_consent:
        state = "new project; Enter asks for consent"
    elif not state and watched.changed_at is not None and watched.may_have_news(plan):
        state = f"pass in {max(watched.changed_at + watcher.quiet_seconds - time.monotonic(), 0):.0f} s"
    return plan.title or watched.path.name, _name(watched.path, here), counts_line(plan.threads), state


def _table(rows: list[tuple[str, ...]]) -> Table:
    table = Table("Plan", "File", "Forks", "", box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(safe(cell)) for cell in row))
    return table
