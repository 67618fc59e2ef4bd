"""Lint rules about steps, decisions, gates and approvals."""
