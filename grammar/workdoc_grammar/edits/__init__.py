"""Edits: pure functions from a Plan to the Plan after one change.

Each parses its own result, and raises `RefusedError` unless the intended state came about and every other fork and
Input is unchanged. Apart from a marker, a number, a box or a label, most only insert; the rest move words or replace
the plan's own, never the person's. `queries.diff.edits_between` gives the text edits.
"""
