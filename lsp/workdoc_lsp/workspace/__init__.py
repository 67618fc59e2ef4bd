"""Files, folders, settings and git."""
