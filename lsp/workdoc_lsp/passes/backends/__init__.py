"""Backends, which propose the operations of a pass: built-in rules, the Anthropic API, or another program."""
