"""The error that an edit or a look-up raises when it refuses a request."""

_WOULD_DISTURB = "the change would alter text around it. Look for an open code fence or comment, and close it"


class RefusedError(Exception):
    """An edit that must not be made. The message says why, in words for the person or model that asked."""


def require(holds: object, reason: str = _WOULD_DISTURB) -> None:
    if not holds:
        raise RefusedError(reason)
