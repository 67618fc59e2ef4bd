"""The `anthropic` backend, which calls the Messages API. The SDK loads slowly, so import this off the event loop."""

import asyncio
from dataclasses import dataclass
from typing import Any, NamedTuple

import anthropic
from anthropic.types import Message, ToolUseBlock

from workdoc_grammar.markdown.text import shorten
from workdoc_lsp.errors import ApiKeyError, PassError
from workdoc_lsp.passes.backends import tools
from workdoc_lsp.passes.backends.anthropic_errors import (
    NO_CREDENTIALS,
    STOP_REASONS,
    ApiFailure,
    explain,
    is_about_key,
    not_a_stream,
    read_refusal,
)
from workdoc_lsp.passes.backends.backend import Proposal, Usage
from workdoc_lsp.passes.backends.mending import Mending, to_mend
from workdoc_lsp.passes.operations.schema import operations_in, operations_in_text, pass_schema
from workdoc_lsp.passes.prompts.build import Prompt, sendable_prompt
from workdoc_lsp.passes.request import Request
from workdoc_lsp.store.settings import AgentSettings

DEFAULT_MODEL = "claude-sonnet-5-6"
MAX_TURNS = 12

_CONNECT_SECONDS = 10
_SUBMIT = "submit_pass"
_CACHED = {"type": "ephemeral"}
_LAST_TURN = f"You have one turn left. Call {_SUBMIT} now, with what you know."


class Endpoint(NamedTuple):
    """The host that the SDK would call, and whether it found credentials."""

    host: str
    has_credentials: bool


def find_endpoint() -> Endpoint:
    """Asks the SDK for its endpoint. Nothing is sent."""
    try:
        with anthropic.Anthropic() as client:
            has_credentials = client.api_key or client.auth_token or client.credentials
            return Endpoint(client.base_url.netloc.decode(), bool(has_credentials))
    except Exception as error:
        raise PassError(
            f"The Anthropic SDK could not start ({type(error).__name__}). Check your ANTHROPIC_ settings."
        ) from error


@dataclass(frozen=True)
class AnthropicBackend:
    """Lets a model read the project through tools until it submits its operations."""

    settings: AgentSettings
    endpoint: Endpoint
    name = "anthropic"

    @property
    def model(self) -> str:
        return self.settings.model or DEFAULT_MODEL

    @property
    def destination(self) -> str:
        return f"{self.model} at {self.endpoint.host}"

    async def propose(self, request: Request) -> Proposal:
        if not self.endpoint.has_credentials:
            raise ApiKeyError(NO_CREDENTIALS)
        prompt = await asyncio.to_thread(sendable_prompt, request, self.settings.max_prompt_tokens)
        usage = Usage()
        waited_on: ApiFailure | None = None

        async def note_refusal(response: Any) -> None:
            nonlocal waited_on
            waited_on = None
            if not response.is_error:
                return
            await response.aread()
            refusal = read_refusal(response.status_code, response.text)
            if refusal.is_spending_cap:
                # The SDK retries every 429 that lacks this header.
                response.headers["x-should-retry"] = "false"
            if refusal.is_temporary:
                waited_on = refusal
                request.on_progress(f"{self.endpoint.host} is busy ({refusal.status}); waiting to try again")

        def connect() -> anthropic.AsyncAnthropic:
            # Once connected, agent.timeout is the only clock: a local model can be silent for a long time.
            return anthropic.AsyncAnthropic(
                timeout=anthropic.Timeout(None, connect=_CONNECT_SECONDS),
                http_client=anthropic.DefaultAsyncHttpxClient(event_hooks={"response": [note_refusal]}),
            )

        mending: list[Mending] = []
        try:
            async with (
                asyncio.timeout(self.settings.timeout),
                await asyncio.to_thread(connect) as client,
            ):
                return Proposal(await self._converse(client, prompt, request, usage, mending), usage)
        except Exception as error:
            if mending:  # The retry failed or ran out of budget, so use what was valid in the first try.
                return Proposal(mending[0].first, usage)
            message = (
                str(error)
                if isinstance(error, PassError)
                else explain(error, self.endpoint.host, self.model, self.settings, waited_on)
            )
            # No cause is attached: a traceback could carry the request, and with it the key.
            raise (ApiKeyError if is_about_key(error) else PassError)(f"{message} {usage.sentence}".strip()) from None

    async def _converse(
        self, client: anthropic.AsyncAnthropic, prompt: Prompt, request: Request, usage: Usage, mending: list[Mending]
    ) -> list[object]:
        """Runs the tool loop. If operations are sent back for mending, the first attempt is added to `mending`."""
        project = tools.Tools(request.project.root)
        messages: list[Any] = [{"role": "user", "content": [{"type": "text", "text": prompt.task}]}]
        request.on_progress(f"Asking {self.model}")
        for turn in range(1, MAX_TURNS + 1):
            if usage.written >= self.settings.max_tokens:
                raise PassError(STOP_REASONS["max_tokens"])
            reply = await self._send(client, prompt, messages, request, usage)
            if reply.stop_reason not in ("tool_use", "end_turn", "pause_turn"):
                unknown = f"The model stopped early ({reply.stop_reason}). Try again."
                raise PassError(STOP_REASONS.get(str(reply.stop_reason), unknown))
            calls = [block for block in reply.content if block.type == "tool_use"]
            operations = _operations_in(reply, calls)
            if operations is not None and mending:
                return mending[0].merged(operations)
            if operations is not None:
                if not (refused := await to_mend(request, operations)):
                    return operations
                mending.append(refused)
                request.on_progress("Mending what was refused")
            messages.append({"role": "assistant", "content": reply.content})
            content = [await _run_tool(project, call, request, mending) for call in calls]
            if operations is not None and not calls:
                content.append({"type": "text", "text": mending[0].message})
            if content and turn == MAX_TURNS - 1:
                content.append({"type": "text", "text": _LAST_TURN})
            if content:
                messages.append({"role": "user", "content": content})
        raise PassError(
            f"The model was still reading files after {MAX_TURNS} turns. Try again, or another agent.model."
        )

    async def _send(
        self, client: anthropic.AsyncAnthropic, prompt: Prompt, messages: list[Any], request: Request, usage: Usage
    ) -> Message:
        submit = {"name": _SUBMIT, "description": "End the pass with its operations.", "input_schema": pass_schema()}
        parameters: dict[str, Any] = {
            "model": self.model,
            "max_tokens": self.settings.max_tokens - usage.written,
            # One cache entry for the instructions, which every pass shares, and one that follows the conversation.
            "system": [
                {"type": "text", "text": f"{prompt.instructions}\nEnd by calling {_SUBMIT}.", "cache_control": _CACHED}
            ],
            "cache_control": _CACHED,
            "tools": [*tools.DEFINITIONS, submit],
            "messages": messages,
        }
        if self.settings.effort:
            parameters["output_config"] = {"effort": self.settings.effort}
        last_event = None
        async with client.messages.stream(**parameters) as stream:
            async for event in stream:
                last_event = event.type
                if event.type == "content_block_start" and getattr(event.content_block, "name", "") == _SUBMIT:
                    request.on_progress("Writing up")
            if not last_event:
                raise PassError(not_a_stream(self.endpoint.host))
            # The SDK hands back whatever arrived before an early end, with no error.
            if last_event != "message_stop":
                raise PassError("The model's reply ended before it was complete. Try again.")
            reply = await stream.get_final_message()
        cached = reply.usage.cache_read_input_tokens or 0
        usage.add(
            reply.usage.input_tokens + (reply.usage.cache_creation_input_tokens or 0), cached, reply.usage.output_tokens
        )
        return reply


def _operations_in(reply: Message, calls: list[ToolUseBlock]) -> list[object] | None:
    """The operations that the model submitted, or None while it is still reading."""
    if submitted := [call for call in calls if call.name == _SUBMIT]:
        return [operation for call in submitted for operation in operations_in(call.input, "The model")]
    if calls or reply.stop_reason == "pause_turn":
        return None
    return operations_in_text("".join(block.text for block in reply.content if block.type == "text"), "The model")


async def _run_tool(
    project: tools.Tools, call: ToolUseBlock, request: Request, mending: list[Mending]
) -> dict[str, Any]:
    if call.name == _SUBMIT:
        return {"type": "tool_result", "tool_use_id": call.id, "content": mending[0].message, "is_error": True}
    subject = shorten(str(call.input.get("text") or call.input.get("path") or "the project"), 50)
    request.on_progress(f"{'Searching for' if call.name == 'search' else 'Reading'} {subject}")
    result: dict[str, Any] = {"type": "tool_result", "tool_use_id": call.id}
    try:
        found = await asyncio.to_thread(project.run, call.name, call.input)
    except tools.ToolError as error:
        return {**result, "content": str(error), "is_error": True}
    return {**result, "content": tools.RESULT_LEAD + found}
