"""Lines, blocks and inline text. Nothing here knows what a plan is."""
