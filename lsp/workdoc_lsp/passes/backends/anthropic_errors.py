"""Turns each failure of a Messages API call into one message that says what to do next."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

import anthropic

from workdoc_grammar.markdown.text import shorten
from workdoc_lsp.passes.backends.command import LONGEST_REASON
from workdoc_lsp.store.secrets import redact
from workdoc_lsp.store.settings import AgentSettings

NO_CREDENTIALS = (
    "No Anthropic credentials were found. Set ANTHROPIC_API_KEY, or set agent.backend to claude, codex or rules."
)
_TOO_LARGE = "The plan is too large for this model. Split it, or set agent.model to one with a larger context."

STOP_REASONS = {
    "max_tokens": "The model ran out of output tokens. Raise agent.maxTokens, or lower agent.effort.",
    "refusal": "The model declined to work on this plan. Reword it, or settle the forks with Mark resolved.",
    "model_context_window_exceeded": _TOO_LARGE,
    "schema_enforcement_failed": "The model's reply did not fit the schema of operations. Try again.",
}

# An error inside a stream comes with status 200, and only its type says what it is.
_STATUS_OF_TYPE = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
    "overloaded_error": 529,
}


class ApiFailure(NamedTuple):
    """An error response of the API."""

    status: int
    code: str
    said: str

    @property
    def is_spending_cap(self) -> bool:
        """Matches by suffix, since a usage tier, a contract and a linked organization each have their own code."""
        return self.code.endswith("spend_limit_reached")

    @property
    def is_temporary(self) -> bool:
        return (self.status == 429 or self.status >= 500) and not self.is_spending_cap


def read_refusal(status: int, body: object) -> ApiFailure:
    """`body` is text or parsed JSON, and a gateway's may have any shape."""
    if isinstance(body, str):
        with suppress(ValueError, RecursionError):
            body = json.loads(body)
    error = _fields(_fields(body).get("error", body))
    return ApiFailure(
        _STATUS_OF_TYPE.get(str(error.get("type")), 500) if status == 200 else status,
        str(_fields(error.get("details")).get("error_code", "")),
        shorten(redact(str(error.get("message") or body or "")), LONGEST_REASON).rstrip("."),
    )


def _fields(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def explain(error: Exception, host: str, model: str, settings: AgentSettings, waited_on: ApiFailure | None) -> str:
    if isinstance(error, TimeoutError):
        # The SDK waits as long as Retry-After says, which can be longer than the pass may take.
        if waited_on:
            return _advice(waited_on, host, model)
        return f"The pass timed out after {settings.timeout:g} seconds. Try again, or raise agent.timeout."
    if isinstance(error, anthropic.APIConnectionError):
        return f"The connection to {host} failed or was cut. Check the network and ANTHROPIC_BASE_URL, then try again."
    if isinstance(error, anthropic.APIStatusError):
        return _advice(read_refusal(error.status_code, error.body), host, model)
    if isinstance(error, anthropic.CredentialsError):
        return "Your Anthropic profile gave no usable credentials. Sign in again, or set ANTHROPIC_API_KEY."
    return f"The reply from {host} could not be read ({type(error).__name__}). Try again."


def is_about_key(error: Exception) -> bool:
    if isinstance(error, anthropic.APIStatusError):
        return read_refusal(error.status_code, error.body).status == 401
    return isinstance(error, anthropic.CredentialsError)


def not_a_stream(host: str) -> str:
    return f"{host} sent a reply that is empty or not a Messages API stream. Try again, or check ANTHROPIC_BASE_URL."


def _advice(refusal: ApiFailure, host: str, model: str) -> str:
    status, said = refusal.status, refusal.said
    reason = f": {said}" if said else ""
    if refusal.is_spending_cap:
        return f"A spending cap at {host} was reached{reason}. Have it raised, or choose another agent.backend."
    if status == 401:
        return f"{host} rejected the API key. Check ANTHROPIC_API_KEY, or the key kept in your editor."
    if status in (402, 403):
        return f"{host} refused the request{reason}. Check the key's permissions and its billing."
    if status == 404:
        return f"{host} does not know the model {model}. Check agent.model, and ANTHROPIC_BASE_URL if you set it."
    if status == 413 or (status == 400 and "too long" in said):
        return _TOO_LARGE
    if status == 429:
        return f"The rate limit at {host} was reached (429){reason}. Wait, then run the pass again."
    if status >= 500:
        return f"{host} is {'overloaded' if status == 529 else 'failing'} ({status}). Run the pass again in a while."
    # Low credit, and a limit that the user set, come as a 400 with no code: only the reason tells them apart.
    return (
        f"{host} refused the request ({status}){reason}. "
        "Unless that is about billing, check agent.model, agent.effort and agent.maxTokens."
    )
