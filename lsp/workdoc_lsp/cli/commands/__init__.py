"""The subcommands. `cli/main.py` says which file has which."""
