"""The tools whose plans we read, as data."""
