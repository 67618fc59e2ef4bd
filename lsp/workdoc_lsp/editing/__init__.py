"""Editor features, independent of LSP: outline, lenses, hover, completion, actions, answers and comments."""
