"""Finds contradictions in English prose: the same subject, with amounts or demands that cannot both hold."""
