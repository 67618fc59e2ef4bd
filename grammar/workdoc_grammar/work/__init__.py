"""Parses all of a plan but its threads: the work state, steps, files, decisions, gates and approvals."""
