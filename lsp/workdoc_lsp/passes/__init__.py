"""A pass, in which rules or a model write up what the person said: its start, prompts, backends and operations."""
