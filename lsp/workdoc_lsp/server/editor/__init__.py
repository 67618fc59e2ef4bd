"""Adapts the editor for passes and commands: edits to its buffers, progress, consent and changes on disk."""
