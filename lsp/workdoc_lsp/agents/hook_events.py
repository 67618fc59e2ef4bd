"""Handles each kind of hook event that a coding agent sends: session start, tool calls and the end of a turn."""

import os
import shlex
from collections.abc import Callable
from pathlib import Path

from workdoc_lsp.agents.adapters.adapter import Adapter
from workdoc_lsp.agents.conversations import forget_old
from workdoc_lsp.agents.events import Answers, Event, PlanExit, Reply
from workdoc_lsp.agents.guard import Guard
from workdoc_lsp.agents.plan_mode import (
    after_plan_mode,
    end_presentation,
    present,
    record_earlier_yes,
    record_yes,
    terms_for_dialog,
)
from workdoc_lsp.agents.program_link import lead_agent_to_link
from workdoc_lsp.agents.succession import hand_on, succeed
from workdoc_lsp.agents.tool_calls import calls_by, edits_by, judge_tool, ties_of, with_context
from workdoc_lsp.agents.turn_ends import (
    inherited_plans,
    reminder,
    request_to_wait,
    take_back_commented,
    unfinished_plans,
    wait_after_turn,
)
from workdoc_lsp.store.files import is_there
from workdoc_lsp.store.index_file import index_path
from workdoc_lsp.store.processes import run_until_ended
from workdoc_lsp.store.programs import is_running


def respond(adapter: Adapter, event: Event, earlier_decisions: Callable[[], str], *, in_background: bool) -> int:
    """Returns the hook's exit code."""
    handler = _Handler(adapter, event)
    if event.kind not in ("start", "end"):  # A successor must learn that a plan was being presented.
        handler.end_presentation()
    if in_background:
        handler.wait_in_background()
    elif reply := with_context(_BY_KIND.get(event.kind, lambda _: None)(handler), earlier_decisions):
        handler.send(reply)
    return handler.exit_code


class _Handler:
    """Works out the reply to one event, from the ties of the conversation that sent it."""

    def __init__(self, adapter: Adapter, event: Event) -> None:
        self._adapter, self._event = adapter, event
        self._ties = ties_of(adapter, event)
        self._folder = self._ties.folder
        self._parent = os.getppid()
        self.exit_code = 0

    def send(self, reply: Reply) -> None:
        self.exit_code = self._adapter.send(reply)

    def end_presentation(self) -> None:
        conversation = self._ties.conversation
        if end_presentation(self._ties):
            for words in self._adapter.typed_in_dialogs():
                if [conversation.digest(words)] not in conversation.messages:
                    conversation.note_said(words)
        if conversation.has("cleared"):
            if text := self._adapter.plan_approved_before():
                run_until_ended(record_earlier_yes(self._ties, text))
            conversation.mark("cleared", is_set=False)

    def start(self) -> Reply | None:
        forget_old()
        ties, earlier = self._ties, succeed(self._ties, self._event)
        if was_presenting := bool(earlier and earlier.has("presenting")):
            ties.conversation.mark("cleared")
        plans = inherited_plans(ties, was_presenting=was_presenting) if earlier else unfinished_plans(ties)
        if self._event.is_compacted:
            ties.conversation.mark("told", is_set=False)
        ties.conversation.mark("indexed", is_set=is_there(Path(index_path(str(ties.projects.current.root)))))
        lines = "\n".join(filter(None, [lead_agent_to_link(self._adapter), plans]))
        return Reply("context", lines) if lines else None

    def before_tool(self) -> Reply | None:
        event, ties = self._event, self._ties
        if isinstance(event.tool, PlanExit):
            terms = terms_for_dialog(ties, ties.located(event.tool.file))
            return Reply("ask", terms) if terms else None
        return judge_tool(self._adapter, event, ties)

    def dialog(self) -> Reply | None:
        if not isinstance(tool := self._event.tool, PlanExit):
            return None
        is_refused = self._adapter.watch_dialog()

        def is_on_screen() -> bool:
            return self._is_agent_alive() and not is_refused()

        if not (response := run_until_ended(present(self._ties, self._ties.located(tool.file), is_on_screen))):
            return None
        return Reply("refuse", response.feedback) if response.feedback else Reply("allow")

    def after_tool(self) -> Reply | None:
        tool, ties = self._event.tool, self._ties
        if isinstance(tool, Answers):
            from workdoc_lsp.agents.recording_answers import record_answers  # Slow to load, and seldom needed.

            ties.conversation.note_said(
                *(words for each in tool.questions for words in (each.answer, each.note) if words)
            )
            said = run_until_ended(record_answers(ties, tool.questions))
            return Reply("context", said) if said else None
        if isinstance(tool, PlanExit):
            found = run_until_ended(record_yes(ties, ties.located(tool.file)))
            return Reply("context", after_plan_mode(found, shlex.quote(ties.name_of(found.path)))) if found else None
        guard, calls = Guard(ties), calls_by(tool, self._folder)
        ties.conversation.mark("running", is_set=False)
        guard.note_written([edit.path for edit in edits_by(tool, self._folder)])
        guard.note_calls([call for call in calls if call.name == "new"])
        if any(call.name in ("untie", "next") or "--done" in call.options for call in calls):
            ties.untie_finished()
        if ties.store.recall().get("unrecorded"):
            from workdoc_lsp.agents.recording_answers import record_earlier_answers

            if said := run_until_ended(record_earlier_answers(ties, self._adapter.answers_so_far)):
                return Reply("context", said)
        return None

    def stop(self) -> Reply | None:
        ties = self._ties
        ties.conversation.mark("running", is_set=False)
        take_back_commented(ties)
        ties.untie_finished()
        if said := None if self._event.in_plan_mode else reminder(ties, self._event.turn):
            return Reply("tell", said)
        if self._adapter.waits_in == "stop-hook" or self._adapter.is_one_run():
            self._wait(lambda text: self.send(Reply("tell", text)))
        elif self._adapter.waits_in == "command":
            request = request_to_wait(ties, self._adapter.how_to_run_in_background)
            return Reply("tell", request) if request else None
        return None

    def interrupt(self) -> None:
        self._ties.conversation.mark("running", is_set=False)
        self._ties.stop_working()

    def end(self) -> None:
        hand_on(self._ties)
        self._ties.leave()

    def wait_in_background(self) -> None:
        if self._event.kind == "start":  # It waits as the last one did, unless that was for a yes to start work.
            earlier = succeed(self._ties, self._event)
            if not earlier or earlier.has("presenting"):
                return
        if not self._adapter.is_one_run():
            self._wait(lambda text: self.send(Reply("wake", text)))

    def _wait(self, wake: Callable[[str], object]) -> bool:
        flags = {"in_plan_mode": self._event.in_plan_mode, "is_one_run": self._adapter.is_one_run()}
        return run_until_ended(wait_after_turn(self._ties, wake, self._is_agent_alive, **flags))

    def _is_agent_alive(self) -> bool:
        """A hook must check this itself, since an agent that is killed leaves its hooks running."""
        pid = self._ties.agent.pid
        return os.getppid() == self._parent and (not pid or is_running(pid))


_BY_KIND: dict[str, Callable[[_Handler], Reply | None]] = {
    "start": _Handler.start,
    "before-tool": _Handler.before_tool,
    "dialog": _Handler.dialog,
    "after-tool": _Handler.after_tool,
    "stop": _Handler.stop,
    "interrupt": _Handler.interrupt,
    "end": _Handler.end,
}
