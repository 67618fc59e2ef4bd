"""Parses the threads of a plan, which wait for a person or an agent: forks, other tools' questions and comments."""
