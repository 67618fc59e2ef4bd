"""Parses YAML into nodes, which keep their line numbers and never expand an alias."""

import yaml

# PyYAML's scanner is slow on long and deeply nested input.
_LONGEST = 64_000
_MOST_BRACKETS = 500


def compose(text: str) -> yaml.Node | None:
    if len(text) > _LONGEST or text.count("[") + text.count("{") > _MOST_BRACKETS:
        return None
    try:
        node: yaml.Node | None = yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        return None
    return node


def scalars_of(text: str) -> list[str]:
    node = compose(text)
    nodes = node.value if isinstance(node, yaml.SequenceNode) else [node]
    return [node.value for node in nodes if isinstance(node, yaml.ScalarNode)]
