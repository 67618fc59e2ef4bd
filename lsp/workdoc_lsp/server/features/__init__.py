"""The standard features of LSP, and our own notifications."""
