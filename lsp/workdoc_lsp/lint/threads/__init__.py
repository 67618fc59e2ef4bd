"""Lint rules about forks, questions and comments."""
