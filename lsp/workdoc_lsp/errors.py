"""The exceptions that are shown to the user as messages. Any other exception is a bug in workdoc."""


class WorkspaceError(Exception):
    """A file that cannot be read, written or understood. The message is one line with its name and the cause."""


class RequestError(WorkspaceError):
    """A request with invalid arguments. The message says what to give instead."""


class PassError(Exception):
    """A pass that failed. The message says what happened and what to do next."""


class CancelledPassError(PassError):
    """A pass that was cancelled."""


class ApiKeyError(PassError):
    """The API key is missing, or was rejected."""


class NotTextError(WorkspaceError):
    """A file is not UTF-8."""
