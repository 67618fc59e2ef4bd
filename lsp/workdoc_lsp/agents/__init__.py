"""The user's coding agent: its set-up and hooks, its ties to plans, the guard, and waiting for the person."""
