"""The gate, which says whether work may go on or is done, with whose turn it is, verdicts, verification and drift."""
