"""Passes, in which rules or a model write up the person's answers: scheduling, prompts, backends and operations."""
