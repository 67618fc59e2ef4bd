"""Finds where the parts of a plan start and end: its headings, sections and rows."""
