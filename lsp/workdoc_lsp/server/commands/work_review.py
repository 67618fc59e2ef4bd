"""Serves an editor the work of a plan: its diff, each version of a file, and the comments on its code."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import get_args

from workdoc_grammar.errors import require
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.on_work import has_begun
from workdoc_grammar.queries.terms import is_accepted
from workdoc_lsp.agents.setup import only_installed
from workdoc_lsp.editing.commenting import continue_thread
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.handover.mailbox import note_pressed
from workdoc_lsp.memory.finding_plans import Found, plan_at
from workdoc_lsp.review.code_comments import comment_on_code, describe_comments
from workdoc_lsp.review.rounds import note_round, waiting_comments
from workdoc_lsp.review.work_diff import View
from workdoc_lsp.review.work_views import describe_work, name_in_work, version_of, work_page
from workdoc_lsp.server.commands.arguments import Arguments
from workdoc_lsp.server.editor.target import EditorTarget
from workdoc_lsp.server.features.workspace_plans import live_plans
from workdoc_lsp.server.state.document import Document, document_key, path_of
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.positions import Json
from workdoc_lsp.store.settings import load_settings


class WorkReview:
    """Each request looks at the project afresh, on a thread."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._waiting: dict[str, set[str]] = {}
        """The comments of each open plan that were last noted."""

    async def describe(self, arguments: Arguments) -> Json | None:
        found = await self._with_work(arguments)
        return await asyncio.to_thread(describe_work, found, only_installed, _view(arguments)) if found else None

    async def page(self, arguments: Arguments) -> Json:
        folds = given if isinstance(given := arguments.values.get("folds"), dict) else {}
        with suppress(WorkspaceError):
            if found := await self._with_work(arguments):
                view, is_opening = _view(arguments), arguments.values.get("opening") is True
                return await asyncio.to_thread(work_page, found, only_installed, folds, view, is_opening=is_opening)
        return {"sections": []}

    async def text(self, arguments: Arguments) -> Json | None:
        name, state = (str(arguments.values.get(each)) for each in ("path", "state"))
        with suppress(WorkspaceError):
            if found := await self._with_work(arguments):
                return await asyncio.to_thread(version_of, found, name, state)
        return None

    async def comments_in(self, arguments: Arguments) -> Json | None:
        """`uri` is a file of code. Of several plans that changed it, `plan` is meant, or else the one written last."""
        content, file = arguments.values.get("content"), path_of(arguments.uri)
        if not file or not self._session.client.allows_git:
            return None
        plans = {uri: plan for uri, plan in (await live_plans(self._session)).items() if _is_in_review(plan)}
        founds = [(uri, self._found(path, plan)) for uri, plan in plans.items() if (path := path_of(uri))]
        unopened = {uri for uri in plans if not self._session.document(uri)}

        def look() -> Json | None:
            wanted = arguments.values.get("plan")
            for uri, listed in sorted(founds, key=lambda each: (each[0] != wanted, -_written_at(each[1].path))):
                with suppress(WorkspaceError):
                    # The index hears of a write only later, and a comment must show at once.
                    found = (plan_at(listed.path, listed.project) if uri in unopened else listed).as_last_worked_on()
                    if _is_in_review(found.plan) and (name := name_in_work(found, only_installed, file)):
                        comments = describe_comments(found, name, content if isinstance(content, str) else None)
                        return {"plan": uri, "path": name, "comments": comments}
            return None

        return await asyncio.to_thread(look) if founds else None

    async def comment(self, arguments: Arguments) -> str:
        """Starts a thread or goes on with one, saves the plan, and gives the thread's ref."""
        values, document, found = arguments.values, arguments.document, await self._with_work(arguments)
        require(found, "that plan has no work to comment on")
        assert found
        target = EditorTarget(self._session, document) if document else found.target
        text = str(values.get("text") or "")
        is_closing = values.get("close") is True
        require(text.strip() or (is_closing and values.get("ref")), "the comment is empty")
        before = await target.read()
        if ref := values.get("ref"):
            comment = await continue_thread(target, str(ref), text, close=is_closing)
        else:
            name, line, content = str(values.get("path")), values.get("line"), values.get("content")
            if "state" in values:
                content = (await self.text(arguments) or {}).get("text")
                require(content is not None, f"{name} has changed since; choose the line again")
            path, seen = found.workplace.root / name, content if isinstance(content, str) else None
            comment = await comment_on_code(target, found, path, line if isinstance(line, int) else 0, text, seen)
        after = await target.read()
        await asyncio.to_thread(note_round, found._replace(plan=after), runs_filters=False)
        await target.save()
        with suppress(WorkspaceError):
            if load_settings(self._session.editor_settings).agent.on_save != "off":
                await asyncio.to_thread(note_pressed, found.path, before, after)
        return comment.ref

    async def note_rounds(self, documents: list[Document]) -> None:
        """For comments that were made in the plan itself."""
        for document in documents if self._session.client.allows_git else ():
            key, waiting = document_key(document.uri), waiting_comments(document.plan)
            if document.path and self._waiting.get(key) != waiting and document.is_clean_at(document.plan):
                self._waiting[key], found = waiting, Found(document.path, document.plan, document.project)
                await asyncio.to_thread(note_round, found.as_last_worked_on(), runs_filters=False)

    async def _with_work(self, arguments: Arguments) -> Found | None:
        document, path = arguments.document, path_of(arguments.uri)
        if not path or not self._session.client.allows_git or (not document and self._session.document(arguments.uri)):
            return None
        if document:
            found = Found(path, document.plan, document.project)
        else:
            found = await asyncio.to_thread(plan_at, path, self._session.project_of(path))
        return await asyncio.to_thread(found.as_last_worked_on) if has_begun(found.plan) else None

    def _found(self, path: Path, plan: Plan) -> Found:
        return Found(path, plan, self._session.project_of(path))


def _view(arguments: Arguments) -> View:
    return next((each for each in get_args(View) if each == arguments.values.get("view")), "steps")


def _is_in_review(plan: Plan) -> bool:
    return has_begun(plan) and not is_accepted(plan)


def _written_at(path: Path) -> float:
    with suppress(OSError):
        return path.stat().st_mtime
    return 0
