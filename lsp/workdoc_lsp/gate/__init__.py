"""Whether work may go on and whether it is done: whose turn it is, the ruling, verdicts, verifying and drift."""
