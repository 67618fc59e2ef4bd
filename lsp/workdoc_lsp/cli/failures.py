"""Reports an unexpected exception in one line, with an exit code that cannot be taken for the gate's verdict."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn

import click

from workdoc_lsp.cli.terminal import INTERNAL, UNREADABLE, complain


@contextmanager
def failures_reported() -> Iterator[None]:
    try:
        yield
    except (click.ClickException, click.Abort, click.exceptions.Exit):
        raise
    except BrokenPipeError:
        sys.exit(UNREADABLE)  # The reader has closed the pipe, as `head` does. That needs no message.
    except OSError as error:
        _end(f"{error.filename or 'input or output failed'}: {error.strerror or error}", UNREADABLE)
    except Exception as error:
        _end(f"internal error: {_described(error)}. Please report it.", INTERNAL)


def log_in_one_line() -> None:
    """Logs in one line each the failures that the program survives, such as a rule that raised."""
    logging.lastResort = _OneLine(logging.WARNING)


class _OneLine(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info and record.exc_info[1]
        with suppress(OSError):
            complain(f"{record.getMessage()} {_described(error)}" if error else record.getMessage())


def _end(message: str, code: int) -> NoReturn:
    with suppress(OSError):
        complain(message)
    sys.exit(code)


def _described(error: BaseException) -> str:
    place, trace = "", error.__traceback__
    while trace:
        place, trace = f" ({Path(trace.tb_frame.f_code.co_filename).name}:{trace.tb_lineno})", trace.tb_next
    return f"{type(error).__name__}: {error}{place}"
