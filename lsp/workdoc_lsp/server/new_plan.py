"""`workdoc.newPlan`."""

import asyncio
from typing import Any

from lsprotocol import types

from workdoc_lsp.server.arguments import Arguments
from workdoc_lsp.server.document import path_of
from workdoc_lsp.server.positions import Json
from workdoc_lsp.server.progress import progress
from workdoc_lsp.server.session import Session
from workdoc_lsp.workspace.errors import WorkspaceError


def register(session: Session) -> None:
    @session.command("workdoc.newPlan")
    async def new_plan(*values: Any) -> Json | None:
        """`uri` is a folder of the project. The result has the new file's."""
        from workdoc_lsp.agent.backend import PassError
        from workdoc_lsp.agent.selection import choose_backend
        from workdoc_lsp.passes.drafting import draft_plan, name_for
        from workdoc_lsp.workspace.settings import load_settings

        arguments = Arguments(session, values)
        folder, task = path_of(arguments.uri), str(arguments.values.get("task") or "")
        running = asyncio.current_task()
        try:
            if not folder or not running or not any(letter.isalnum() for letter in task):
                raise PassError("A new workdoc needs a folder and a task.")
            project = session.project_of(folder / "new")
            path = name_for(task, project)
            backend = await asyncio.to_thread(choose_backend, load_settings(session.editor_settings).agent)
            async with progress(session, "Drafting a workdoc", running.cancel) as on_progress:
                report = await draft_plan(path, task, backend, project, on_progress)
        except (PassError, WorkspaceError) as error:
            session.say(str(error), types.MessageType.Error)
            return None
        except asyncio.CancelledError:
            return None
        session.say(f"{report.summary} {report.advice}".strip())
        return {"uri": path.as_uri()}
