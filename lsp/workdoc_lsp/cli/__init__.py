"""The `workdoc` command: the only layer that knows the terminal."""
