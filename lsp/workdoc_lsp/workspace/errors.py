class WorkspaceError(Exception):
    """A file that cannot be read, written or understood. The message is one line with its name and the cause."""
