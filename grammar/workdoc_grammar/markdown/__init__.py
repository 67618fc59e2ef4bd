"""Parses plain Markdown: lines, blocks and inline text. Nothing here knows what a plan is."""
