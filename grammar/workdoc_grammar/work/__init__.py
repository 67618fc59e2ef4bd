"""The half of a plan that is not forks: its work state, steps, files, decisions, gates and approvals."""
