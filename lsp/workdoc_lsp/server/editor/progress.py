"""The editor's progress bar, with its cancel button."""

import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from workdoc_lsp.server.state.session import Session, unlinked


@asynccontextmanager
async def progress(
    session: Session, title: str, cancel: Callable[[], object], *, shown: bool = True
) -> AsyncIterator[Callable[[str], None]]:
    bar, token = session.work_done_progress, str(uuid.uuid4())
    if shown and session.client.progress:
        with suppress(JsonRpcException):
            await bar.create_async(token)
    if token not in bar.tokens:
        yield lambda _: None
        return
    bar.tokens[token].add_done_callback(lambda _: cancel())
    bar.begin(token, types.WorkDoneProgressBegin(unlinked(title), cancellable=True))
    try:
        yield lambda message: bar.report(
            token, types.WorkDoneProgressReport(cancellable=True, message=unlinked(message))
        )
    finally:
        bar.end(token, types.WorkDoneProgressEnd())
