"""Contradictions in prose, by a few strict rules. A miss is a model's to catch; a false alarm is never worth it."""
