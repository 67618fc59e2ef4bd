"""The LSP wire format: messages, position encodings and client capabilities."""
