"""Questions in other tools' syntax, with a reader for each form."""
