"""Plans that other tools write: one reader for each construct, and a table of the tools."""
