"""The editor as the place where edits go and progress is shown."""
