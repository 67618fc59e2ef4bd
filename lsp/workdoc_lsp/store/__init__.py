"""Access to the disk and the system: plan files, locks, local state, settings, projects, watching and processes."""
