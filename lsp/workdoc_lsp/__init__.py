"""The workdoc language server and command."""

__version__ = "0.1.0"
