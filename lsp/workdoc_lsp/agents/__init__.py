"""Integrates the user's coding agent: installs its hooks, guards its edits, and wakes it when the person answers."""
