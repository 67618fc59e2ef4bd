"""The workdoc language server and command."""
