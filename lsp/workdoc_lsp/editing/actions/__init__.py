"""The actions that a person can take at a place in a plan, for code actions, lenses and commands."""
