"""The workdoc language server and command."""

from workdoc_grammar import moves

moves.install()

__version__ = "0.1.0"
