"""All access to git: what has changed, which files it ignores, and a digest of the code."""
