"""The failures that a user is told of. Anything else that is raised is a fault of ours."""


class WorkspaceError(Exception):
    """A file that cannot be read, written or understood. The message is one line with its name and the cause."""


class RequestError(WorkspaceError):
    """A request that makes no sense as it was put. The message says what to give in its place."""


class PassError(Exception):
    """A pass that came to nothing. The message says what happened and what to do next."""


class CancelledPassError(PassError):
    pass


class ApiKeyError(PassError):
    """The key is missing, or was rejected."""


class NotTextError(WorkspaceError):
    """A file is not UTF-8."""
