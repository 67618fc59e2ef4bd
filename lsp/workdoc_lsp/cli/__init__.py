"""The `workdoc` command line: argument parsing and terminal output."""
