"""What is wrong with a plan, what can be done to it, and how it looks. No I/O and no transport."""
