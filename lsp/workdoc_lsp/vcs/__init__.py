"""All access to git: running it, what it ignores, and snapshots of a project's files."""
