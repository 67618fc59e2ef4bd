"""Files and what is kept beside them: locks, local state, settings, projects, walks and watching."""
