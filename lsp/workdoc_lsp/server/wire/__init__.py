"""Messages, positions and capabilities, as LSP has them."""
