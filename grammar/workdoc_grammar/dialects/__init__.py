"""The plan formats of other tools, such as Kiro and spec-kit, described as data."""
