"""The linter: diagnostics and their fixes. Each rule is one file, listed in `engine.py`."""
