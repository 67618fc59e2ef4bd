"""`workdoc.newPlan`: creates a plan for a task."""

import asyncio
from typing import Any

from lsprotocol import types

from workdoc_lsp.errors import ApiKeyError, PassError, RequestError, WorkspaceError
from workdoc_lsp.server.commands.arguments import Arguments
from workdoc_lsp.server.editor.progress import progress
from workdoc_lsp.server.state.document import path_of
from workdoc_lsp.server.state.session import Session, button
from workdoc_lsp.server.wire.positions import Json
from workdoc_lsp.store.settings import load_settings


def register(session: Session) -> None:
    @session.command("workdoc.newPlan")
    async def draft(*values: Any) -> Json | None:
        """The `uri` argument is a folder of the project. The result has the URI of the new file."""
        from workdoc_lsp.passes.new_plan import new_plan  # Slow to load, and seldom needed.

        arguments = Arguments(session, values)
        folder, task = path_of(arguments.uri), str(arguments.values.get("task") or "")
        running = asyncio.current_task()
        assert running
        try:
            if not folder:
                raise RequestError("A new workdoc needs a folder and a task.")
            project, settings = session.project_of(folder / "new"), load_settings(session.editor_settings).agent
            path, report = await new_plan(
                task,
                project,
                settings,
                lambda _: progress(session, "Drafting a workdoc", running.cancel),
                may_number=True,
            )
        except (PassError, WorkspaceError) as error:
            retry = button("Retry", "workdoc.newPlan", arguments.uri, task=task, reveal=True)
            session.offer(str(error), types.MessageType.Error, [retry], needs_key=isinstance(error, ApiKeyError))
            return None
        except asyncio.CancelledError:
            return None
        session.say(report.in_full)
        if arguments.values.get("reveal") and session.client.show_document:
            session.window_show_document(types.ShowDocumentParams(path.as_uri(), take_focus=True))
        return {"uri": path.as_uri()}
